import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Reads a list of source files, and prints the file, end offset and signature of each call to a JDK method. */
public class PickedMethods {
    public static void main(String[] args) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var sources = files.getJavaFileObjectsFromStrings(Files.readAllLines(Path.of(args[0])));
        var options = List.of("-proc:none", "--should-stop=ifError=FLOW");
        JavacTask task = (JavacTask) compiler.getTask(null, files, diagnostic -> {}, options, null, sources);
        var units = task.parse();
        task.analyze();
        for (CompilationUnitTree unit : units) {
            print(task, unit);
        }
    }

    private static void print(JavacTask task, CompilationUnitTree unit) {
        Trees trees = Trees.instance(task);
        new TreePathScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void unused) {
                boolean isCall = tree instanceof MethodInvocationTree || tree instanceof NewClassTree;
                long end = isCall ? trees.getSourcePositions().getEndPosition(unit, tree) : -1;
                if (end >= 0
                        && trees.getElement(new com.sun.source.util.TreePath(getCurrentPath(), tree))
                                instanceof ExecutableElement method
                        && method.getEnclosingElement() instanceof TypeElement owner
                        && task.getElements().getModuleOf(owner) != null
                        && !task.getElements().getModuleOf(owner).isUnnamed()) {
                    String params = method.getParameters().stream()
                            .map(parameter -> task.getTypes().erasure(parameter.asType()).toString())
                            .collect(Collectors.joining(","))
                            .replace("...", "[]");
                    String name = method.getSimpleName().toString().replace("<init>", "new");
                    System.out.printf("%s\t%d\t%s.%s(%s)%n", unit.getSourceFile().getName(), end, owner, name, params);
                }
                return super.scan(tree, unused);
            }
        }.scan(new com.sun.source.util.TreePath(unit), null);
    }
}
