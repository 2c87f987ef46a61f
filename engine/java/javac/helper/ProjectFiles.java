import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipFile;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** Shows javac the project's other sources as stubs, and remembers what it showed. */
final class ProjectFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private static final long MOST_BYTES = Long.getLong("limner.maxFileBytes", Long.MAX_VALUE);
    private static final String STUB = "#stub";

    private final Project project;
    private final List<Path> classFolders;
    private final Map<Path, Set<Path>> listings = new HashMap<>();
    private final Map<Path, String> stamps = new HashMap<>();

    ProjectFiles(StandardJavaFileManager standard, Project project) throws IOException {
        super(standard);
        this.project = project;
        project.classpath().forEach(entry -> stamps.put(entry, stamp(entry, Map.of())));
        var readable = project.classpath().stream().filter(ProjectFiles::isReadable).toList();
        classFolders = readable.stream().filter(Files::isDirectory).toList();
        standard.setLocationFromPaths(StandardLocation.CLASS_PATH, readable);
        standard.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
        // Without a processor path, javac starts plug-ins that it finds on the class path, even under -proc:none.
        standard.setLocationFromPaths(StandardLocation.ANNOTATION_PROCESSOR_PATH, List.of());
    }

    /** One damaged jar would make javac fail to list any package. */
    private static boolean isReadable(Path entry) {
        if (!Files.isRegularFile(entry)) {
            return Files.isDirectory(entry);
        }
        try (var archive = new ZipFile(entry.toFile())) {
            return archive.size() > 0;
        } catch (IOException | IllegalArgumentException damaged) {
            return false;
        }
    }

    static boolean isDependency(JavaFileObject file) {
        return file.getName().endsWith(STUB);
    }

    /** Whether everything that javac has read would read the same now. */
    boolean areCurrent(Map<Path, String> buffers) {
        return listings.entrySet().stream().allMatch(seen -> seen.getValue().equals(sourcesIn(seen.getKey(), buffers)))
                && stamps.entrySet().stream().allMatch(seen -> seen.getValue().equals(stamp(seen.getKey(), buffers)));
    }

    private static String stamp(Path path, Map<Path, String> buffers) {
        if (buffers.containsKey(path)) {
            return Stubs.withoutBodies(buffers.get(path));
        }
        try {
            if (Files.isDirectory(path)) {
                try (var entries = Files.list(path)) {
                    var classes = entries.filter(entry -> entry.toString().endsWith(".class") && Files.isRegularFile(entry));
                    return classes.map(entry -> entry.getFileName() + stamp(entry, buffers)).sorted().toList().toString();
                }
            }
            return Files.getLastModifiedTime(path) + " " + Files.size(path);
        } catch (IOException | UncheckedIOException gone) {
            return "";
        }
    }

    private Set<Path> sourcesIn(Path folder, Map<Path, String> buffers) {
        var sources = new TreeSet<Path>();
        buffers.keySet().stream().filter(path -> folder.equals(path.getParent())).forEach(sources::add);
        try (var entries = Files.newDirectoryStream(folder, "*.java")) {
            entries.forEach(sources::add);
        } catch (IOException | DirectoryIteratorException noSuchPackageHere) {
            // Most roots lack most packages.
        }
        sources.removeIf(path -> path.equals(project.file()) || !path.toString().matches("(?s).*(?<!-info)\\.java"));
        return sources;
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String packageName, Set<Kind> kinds, boolean recurse)
            throws IOException {
        if (location == StandardLocation.CLASS_PATH) {
            for (Path folder : classFolders) {
                stamps.computeIfAbsent(packageFolder(folder, packageName), key -> stamp(key, Map.of()));
            }
        }
        if (location != StandardLocation.SOURCE_PATH) {
            boolean isReplaced = project.hasOwnPlatform() && !packageName.isEmpty();
            return super.list(isReplaced ? StandardLocation.CLASS_PATH : location, packageName, kinds, recurse);
        }
        var found = new ArrayList<JavaFileObject>();
        String prefix = packageName.isEmpty() ? "" : packageName + ".";
        project.strays().forEach((name, path) -> {
            if (name.startsWith(prefix) && name.indexOf('.', prefix.length()) < 0 && !path.equals(project.file())) {
                found.add(new Dependency(path, name));
            }
        });
        for (Path root : project.sourceRoots()) {
            for (Path path : listings.computeIfAbsent(packageFolder(root, packageName), key -> sourcesIn(key, project.buffers()))) {
                found.add(new Dependency(path, prefix + path.getFileName().toString().replaceFirst("\\.java$", "")));
            }
        }
        return found;
    }

    private static Path packageFolder(Path root, String packageName) {
        try {
            return root.resolve(packageName.replace('.', '/'));
        } catch (InvalidPathException notAFolderName) {
            return root.resolve("no such package");
        }
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof Dependency source ? source.binaryName : super.inferBinaryName(location, file);
    }

    private final class Dependency extends SimpleJavaFileObject {
        private final Path path;
        private final String binaryName;

        Dependency(Path path, String binaryName) {
            super(path.toUri(), Kind.SOURCE);
            this.path = path;
            this.binaryName = binaryName;
        }

        @Override
        public String getName() {
            return path + STUB;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            String stamp = stamps.computeIfAbsent(path, key -> stamp(key, project.buffers()));
            if (project.buffers().containsKey(path)) {
                return stamp;
            }
            if (!Files.isRegularFile(path) || Files.size(path) > MOST_BYTES) {
                return "";
            }
            return Stubs.withoutBodies(new String(Files.readAllBytes(standIn()), project.encoding()));
        }

        private Path standIn() {
            for (var stubs : project.stubRoots().entrySet()) {
                Path root = Path.of(stubs.getKey());
                if (path.startsWith(root)) {
                    Path copy = stubs.getValue().resolve(root.relativize(path));
                    if (!stamps.computeIfAbsent(copy, key -> stamp(key, Map.of())).isEmpty()) {
                        return copy;
                    }
                }
            }
            return path;
        }
    }
}
