import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;

/** Given a scratch folder and a file of class names, runs each class's check and prints its name and outcome. */
public class CookbookRunner {
    public static void main(String[] args) throws Exception {
        PrintStream report = System.out;
        for (String name : Files.readAllLines(Path.of(args[1]))) {
            // Checks may redirect these streams, and what they print is no part of the report.
            System.setOut(new PrintStream(PrintStream.nullOutputStream()));
            System.setIn(InputStream.nullInputStream());
            Path dir = Files.createTempDirectory(Path.of(args[0]), "check");
            report.println(name + "\t" + outcome(name, dir).replaceAll("\\R", " "));
        }
        // A check may leave a pool or a timer running.
        System.exit(0);
    }

    private static String outcome(String name, Path dir) throws ReflectiveOperationException {
        Method check = Class.forName(name).getMethod("check", Path.class);
        try {
            return (boolean) check.invoke(null, dir) ? "ok" : "the check returned false";
        } catch (InvocationTargetException e) {
            return e.getCause().toString();
        }
    }
}
