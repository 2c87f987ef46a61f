import java.nio.file.Path;
import javax.tools.SimpleJavaFileObject;

/** Source in memory. */
final class Text extends SimpleJavaFileObject {
    private final String content;

    Text(Path path, String content) {
        super(path.toUri(), Kind.SOURCE);
        this.content = content;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return content;
    }

    /** A buffer may not have its name yet. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return !simpleName.endsWith("-info");
    }
}
