import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.JCTree.JCEnhancedForLoop;
import com.sun.tools.javac.tree.JCTree.JCImport;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import com.sun.tools.javac.tree.JCTree.JCVariableDecl;
import com.sun.tools.javac.tree.TreeScanner;
import com.sun.tools.javac.util.Context;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/** What Lombok does that needs types, and so cannot be written into the source as a stub: val and delegation. */
final class Lombok {
    private static final Set<String> INFERRED = Set.of("lombok.val", "lombok.var", "lombok.experimental.var");

    private final Context context;
    private final Queue<JCMethodDecl> markers = new ArrayDeque<>();

    Lombok(Context context) {
        this.context = context;
    }

    /** A stub for {@code @Delegate}: it returns the type to delegate to, and takes those that are excluded. */
    static boolean isMarker(JCMethodDecl method) {
        return method.name.toString().startsWith("$delegate");
    }

    /** Takes the type from each val. javac then infers it, even for a release that has no var. */
    void prepare(JCCompilationUnit unit) {
        List<String> imports = unit.defs.stream().filter(JCImport.class::isInstance).map(JCTree::toString).toList();
        new TreeScanner() {
            private List<JCTree> members = List.of();

            @Override
            public void visitClassDef(JCClassDecl type) {
                List<JCTree> outer = members;
                members = type.defs;
                super.visitClassDef(type);
                members = outer;
            }

            @Override
            public void visitMethodDef(JCMethodDecl method) {
                if (isMarker(method)) {
                    markers.add(method);
                }
                super.visitMethodDef(method);
            }

            @Override
            public void visitForeachLoop(JCEnhancedForLoop loop) {
                infer(loop.var);
                super.visitForeachLoop(loop);
            }

            @Override
            public void visitVarDef(JCVariableDecl variable) {
                if (variable.init != null && !members.contains(variable)) {
                    infer(variable);
                }
                super.visitVarDef(variable);
            }

            private void infer(JCVariableDecl variable) {
                String type = String.valueOf(variable.vartype);
                boolean isImported = (type.equals("val") || type.equals("var"))
                        && imports.stream().anyMatch(line -> line.strip().matches("import lombok\\.(\\*|" + type + ");"));
                if (isImported || INFERRED.contains(type)) {
                    variable.vartype = null;
                    variable.mods.flags |= type.endsWith("val") ? Flags.FINAL : 0;
                }
            }
        }.scan(unit);
    }

    /** To be called when javac has entered the members of all the files that were prepared. */
    void delegate() {
        for (JCMethodDecl marker; (marker = markers.poll()) != null; ) {
            if (marker.sym != null && marker.sym.type != null) {
                delegate(marker.sym);
            }
        }
    }

    private void delegate(MethodSymbol marker) {
        Types types = Types.instance(context);
        Symbol owner = marker.owner;
        var taken = new ArrayList<>(publicMethods(Symtab.instance(context).objectType, owner));
        marker.type.getParameterTypes().forEach(excluded -> taken.addAll(publicMethods(excluded, owner)));
        for (Symbol member : owner.members().getSymbols()) {
            if (member instanceof MethodSymbol written) {
                taken.add(written);
            }
        }
        for (MethodSymbol method : publicMethods(marker.type.getReturnType(), owner)) {
            if (taken.stream().noneMatch(it -> it.name == method.name && types.overrideEquivalent(it.type, method.type))) {
                taken.add(method);
                owner.members().enter(method);
            }
        }
    }

    /** The instance methods of {@code type}, nearest first, as new members of {@code owner}. */
    private List<MethodSymbol> publicMethods(Type type, Symbol owner) {
        Types types = Types.instance(context);
        var found = new ArrayList<MethodSymbol>();
        for (Type parent : type.isErroneous() || type.isPrimitiveOrVoid() ? List.<Type>of() : types.closure(type)) {
            for (Symbol member : parent.tsym.members() == null ? List.<Symbol>of() : parent.tsym.members().getSymbols()) {
                long flags = member.flags() & (Flags.PUBLIC | Flags.STATIC | Flags.SYNTHETIC);
                if (member instanceof MethodSymbol && !member.isConstructor() && flags == Flags.PUBLIC) {
                    flags |= member.flags() & Flags.VARARGS;
                    found.add(new MethodSymbol(flags, member.name, types.memberType(type, member), owner));
                }
            }
        }
        return found;
    }
}
