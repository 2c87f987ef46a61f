import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.tools.javac.api.JavacTaskImpl;
import com.sun.tools.javac.api.JavacTool;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.comp.Attr;
import com.sun.tools.javac.comp.Check;
import com.sun.tools.javac.comp.Enter;
import com.sun.tools.javac.comp.Flow;
import com.sun.tools.javac.comp.Modules;
import com.sun.tools.javac.main.JavaCompiler;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.TreeMaker;
import com.sun.tools.javac.tree.TreeScanner;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.Log;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/**
 * One javac that compiles version after version of one file.
 *
 * <p>Reading the JDK and the project's other classes is nearly all of javac's work, so they stay loaded. Each version
 * is entered into the class symbols of the last, as javac itself does between rounds of annotation processing.
 */
final class Session implements TaskListener, AutoCloseable {
    /** javac's log keeps every version that it has seen. */
    private static final int MOST_CHARS = 6_000_000;
    private static final int MOST_VERSIONS = 400;

    private final Project project;
    private final ProjectFiles files;
    private final Context context = new Context();
    private final Lombok lombok = new Lombok(context);
    private final JavaCompiler compiler;
    private final List<ClassSymbol> entered = new ArrayList<>();
    private List<Fault> faults;
    private JavaFileObject current;
    private int entering;
    private int versions;
    private long chars;
    private boolean reusable = true;

    Session(Project project) throws IOException {
        this.project = project;
        JavacTool tool = JavacTool.create();
        files = new ProjectFiles(tool.getStandardFileManager(ignored -> {}, Locale.ROOT, null), project);
        var options = new ArrayList<>(project.options());
        options.addAll(List.of("-proc:none", "-Xprefer:source", "-nowarn", "-Xlint:none", "-Xmaxerrs", "1000000"));
        options.add("--should-stop=ifError=FLOW");
        var empty = List.of(new Text(project.file(), ""));
        var task = (JavacTaskImpl) tool.getTask(Writer.nullWriter(), files, this::report, options, null, empty, context);
        task.addTaskListener(this);
        task.enter();
        compiler = JavaCompiler.instance(context);
    }

    boolean serves(Project other) {
        return project.identity().equals(other.identity()) && files.areCurrent(other.buffers());
    }

    boolean isSpent() {
        return !reusable || versions > MOST_VERSIONS || chars > MOST_CHARS;
    }

    /** The errors in {@code text}. {@code edited} holds the start and end of each range of new code. */
    List<Fault> compile(String text, int[] edited) {
        List<Fault> found = analyse(text, edited);
        if (versions == 1) {
            // Entering twice is not a promise of javac's. Where it invents errors, each version gets a new session.
            try {
                reusable = found.containsAll(analyse(text, edited));
            } catch (RuntimeException | AssertionError unsupported) {
                reusable = false;
            }
        }
        return found;
    }

    private List<Fault> analyse(String text, int[] edited) {
        versions++;
        chars += text.length();
        forgetLastVersion();
        faults = new ArrayList<>();
        current = new Text(project.file(), text);
        JCCompilationUnit unit = compiler.parse(current);
        unit.modle = Modules.instance(context).getDefaultModule();
        Enter enter = Enter.instance(context);
        lombok.prepare(unit);
        entering = 1;
        enter.main(com.sun.tools.javac.util.List.of(unit));
        finishEntering();
        compiler.todo.clear();

        Attr attr = Attr.instance(context);
        var classes = new ArrayList<JCClassDecl>();
        for (JCTree tree : unit.defs) {
            if (tree instanceof JCClassDecl type && type.sym != null && enter.getEnv(type.sym) != null) {
                attr.attribClass(type.pos(), type.sym);
                classes.add(type);
            }
        }
        remember(unit);
        faults.addAll(new UnknownTypes(context, edited).review(unit));
        Log.instance(context).useSource(current);
        for (JCClassDecl type : classes) {
            attr.postAttr(type);
            Flow.instance(context).analyzeTree(enter.getEnv(type.sym), TreeMaker.instance(context).forToplevel(unit));
        }
        return faults;
    }

    private void remember(JCCompilationUnit unit) {
        new TreeScanner() {
            @Override
            public void visitClassDef(JCClassDecl type) {
                if (type.sym != null) {
                    entered.add(type.sym);
                }
                super.visitClassDef(type);
            }
        }.scan(unit);
    }

    private void forgetLastVersion() {
        Check check = Check.instance(context);
        for (ClassSymbol symbol : entered) {
            check.removeCompiled(symbol);
            if (symbol.owner.enclClass() != null) {
                check.clearLocalClassNameIndexes(symbol);
            }
        }
        for (ClassSymbol symbol : entered) {
            if (!symbol.type.isErroneous()) {
                symbol.reset();
                forgetPermittedSubclasses(symbol);
            }
        }
        entered.clear();
        Types.instance(context).newRound();
    }

    /** The list would grow with each version. It is a public field in JDK 17, and behind a method in later ones. */
    private static void forgetPermittedSubclasses(ClassSymbol symbol) {
        try {
            try {
                ClassSymbol.class.getMethod("clearPermittedSubclasses").invoke(symbol);
            } catch (NoSuchMethodException earlierJdk) {
                ClassSymbol.class.getField("permitted").set(symbol, com.sun.tools.javac.util.List.nil());
            }
        } catch (ReflectiveOperationException unknownJdk) {
            // If javac then fails, the version is compiled again in a new session.
        }
    }

    private void report(Diagnostic<? extends JavaFileObject> found) {
        if (found.getKind() == Diagnostic.Kind.ERROR && current != null && found.getSource() == current) {
            String message = found.getMessage(Locale.ROOT);
            faults.add(new Fault(found.getCode(), found.getPosition(), found.getStartPosition(), found.getEndPosition(), message));
        }
    }

    /** Files are entered inside one another, and their members only at the end of the outermost. */
    private void finishEntering() {
        if (entering == 1) {
            lombok.delegate();
        }
        entering--;
    }

    @Override
    public void started(TaskEvent event) {
        entering += event.getKind() == TaskEvent.Kind.ENTER ? 1 : 0;
    }

    @Override
    public void finished(TaskEvent event) {
        if (event.getKind() == TaskEvent.Kind.PARSE && ProjectFiles.isDependency(event.getSourceFile())) {
            Stubs.prune((JCCompilationUnit) event.getCompilationUnit());
            lombok.prepare((JCCompilationUnit) event.getCompilationUnit());
        } else if (event.getKind() == TaskEvent.Kind.ENTER) {
            finishEntering();
        }
    }

    @Override
    public void close() throws IOException {
        compiler.close();
        files.close();
    }
}
