import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Each folder given is MODEL/TASK/ATTEMPT, and those three hold Model.java, Check.java and Task.java. Compiles them,
 * runs the check, and leaves a file named verdict in the attempt's folder.
 */
class Harness {
    static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    // Shared, so that the JDK's classes are listed once.
    static final StandardJavaFileManager FILES = JAVAC.getStandardFileManager(null, null, StandardCharsets.UTF_8);

    public static void main(String[] arguments) throws Exception {
        for (String argument : arguments) {
            Path folder = Path.of(argument);
            Path verdict = folder.resolve("verdict");
            Files.writeString(verdict, "fails: ends the JVM");
            try {
                Path model = folder.getParent().getParent();
                if (!Files.exists(model.resolve("compiled"))) {
                    compile(model.resolve("Model.java"), "broken", folder);
                    Files.createFile(model.resolve("compiled"));
                }
                compile(folder.resolve("Task.java"), "broken", folder);
                // Attempts at one task share a folder, and the check that is compiled there.
                if (!Files.exists(folder.resolveSibling("demo/Check.class"))) {
                    compile(folder.resolveSibling("Check.java"), "fails", folder);
                }
                Files.writeString(verdict, check(folder) ? "passes" : "fails: wrong result");
            } catch (Rejected rejected) {
                Files.writeString(verdict, rejected.getMessage());
            } catch (ExecutionException thrown) {
                Files.writeString(verdict, "fails: " + thrown.getCause().getCause().getClass().getSimpleName());
            } catch (TimeoutException late) {
                Files.writeString(verdict, "fails: never ends");
                break; // Its thread would slow the rest, so they get a new JVM.
            }
        }
        Runtime.getRuntime().halt(0);
    }

    static List<Path> classPath(Path folder) {
        return List.of(folder, folder.getParent(), folder.getParent().getParent());
    }

    static void compile(Path source, String verdict, Path folder) throws Exception {
        var paths = new ArrayList<>(classPath(folder));
        for (String jar : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (jar.endsWith(".jar")) {
                paths.add(Path.of(jar));
            }
        }
        FILES.setLocationFromPaths(StandardLocation.CLASS_PATH, paths);
        FILES.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
        FILES.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(source.getParent()));
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        var sources = FILES.getJavaFileObjects(source);
        JAVAC.getTask(null, FILES, diagnostics, List.of("-proc:none"), null, sources).call();
        for (var diagnostic : diagnostics.getDiagnostics()) {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                throw new Rejected(verdict + ": " + diagnostic.getMessage(null).lines().findFirst().orElse(""));
            }
        }
    }

    static boolean check(Path folder) throws Exception {
        Path dir = Files.createDirectory(folder.resolve("dir"));
        URL[] classes = new URL[3];
        for (int i = 0; i < classes.length; i++) {
            classes[i] = classPath(folder).get(i).toUri().toURL();
        }
        try (var loader = new URLClassLoader(classes)) {
            var method = loader.loadClass("demo.Check").getMethod("check", Path.class);
            var result = new FutureTask<>(() -> (Boolean) method.invoke(null, dir));
            new Thread(result).start();
            return result.get(5, TimeUnit.SECONDS);
        }
    }

    static class Rejected extends Exception {
        Rejected(String verdict) {
            super(verdict);
        }
    }
}
