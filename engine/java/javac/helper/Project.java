import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the edited file is compiled against.
 *
 * @param identity equal between projects that differ only in their buffers
 * @param stubRoots for a source root, the folder whose files stand in for those of the same name
 * @param strays the file of each top-level class that is not where its name says
 * @param hasOwnPlatform whether the classpath holds java.lang and the rest, in place of the JDK's
 * @param buffers the editor's text of other open files, which stands in for what is on disk
 */
record Project(
        List<String> identity,
        Path file,
        Charset encoding,
        List<String> options,
        List<Path> sourceRoots,
        List<Path> classpath,
        Map<String, Path> stubRoots,
        Map<String, Path> strays,
        boolean hasOwnPlatform,
        Map<Path, String> buffers) {

    private static final int FIRST_BUFFER = 9;

    static Project of(List<String> fields) {
        var buffers = new HashMap<Path, String>();
        for (int i = FIRST_BUFFER; i < fields.size(); i += 2) {
            buffers.put(Path.of(fields.get(i)), fields.get(i + 1));
        }
        return new Project(
                List.copyOf(fields.subList(0, FIRST_BUFFER)),
                Path.of(fields.get(1)),
                charset(fields.get(2)),
                items(fields.get(3)),
                items(fields.get(4)).stream().map(Path::of).toList(),
                items(fields.get(5)).stream().map(Path::of).toList(),
                pairs(fields.get(6)),
                pairs(fields.get(7)),
                !fields.get(8).isEmpty(),
                buffers);
    }

    private static Map<String, Path> pairs(String joined) {
        var pairs = new HashMap<String, Path>();
        for (var items = items(joined).iterator(); items.hasNext(); ) {
            pairs.put(items.next(), Path.of(items.next()));
        }
        return pairs;
    }

    private static List<String> items(String joined) {
        return joined.isEmpty() ? List.of() : Arrays.asList(joined.split("\0"));
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException unknown) {
            return StandardCharsets.UTF_8;
        }
    }
}
