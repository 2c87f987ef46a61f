import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.model.JavacElements;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCCatch;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.JCTree.JCExpression;
import com.sun.tools.javac.tree.JCTree.JCLambda;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import com.sun.tools.javac.tree.JCTree.JCMethodInvocation;
import com.sun.tools.javac.tree.JCTree.JCNewClass;
import com.sun.tools.javac.tree.JCTree.JCReturn;
import com.sun.tools.javac.tree.JCTree.JCTypeUnion;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.tree.TreeScanner;
import com.sun.tools.javac.util.Context;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * javac reports an unknown type once, and from then on lets it do anything. This finds new code that passed only for
 * that reason, and keeps unknown types around it from hiding its checked exceptions. It runs before flow analysis.
 */
final class UnknownTypes extends TreeScanner {
    private final int[] edited;
    private final BitSet reached = new BitSet();
    private final List<Fault> faults = new ArrayList<>();
    private final Type runnable;
    private final Type uncheckedException;
    private boolean returnTypeIsUnknown;

    UnknownTypes(Context context, int[] edited) {
        this.edited = edited;
        Symtab symbols = Symtab.instance(context);
        runnable = JavacElements.instance(context).getTypeElement(symbols.objectType.tsym.packge().modle, "java.lang.Runnable").type;
        uncheckedException = symbols.runtimeExceptionType;
    }

    List<Fault> review(JCCompilationUnit unit) {
        scan(unit.defs);
        for (int range = reached.nextClearBit(0); 2 * range < edited.length; range = reached.nextClearBit(range + 1)) {
            reject(edited[2 * range], "a syntax error nearby hides this code from the compiler");
        }
        return faults;
    }

    @Override
    public void scan(JCTree tree) {
        if (tree != null && isEdited(tree)) {
            boolean isCall = tree instanceof JCMethodInvocation || tree instanceof JCNewClass;
            // A null takes on the type that is wanted of it, and suits any class.
            if (tree instanceof JCExpression && !TreeInfo.isNull(tree) && (tree.type == null ? isCall : isUnknown(tree.type))) {
                reject(tree.pos, "it uses a type that the compiler cannot find");
            }
        }
        super.scan(tree);
    }

    @Override
    public void visitMethodDef(JCMethodDecl method) {
        if (method.sym != null && method.sym.type != null && !isUnknown(method.sym.type)) {
            Type.MethodType type = method.sym.type.asMethodType();
            type.thrown = type.thrown.map(thrown -> isUnknown(thrown) ? uncheckedException : thrown);
        }
        boolean outer = returnTypeIsUnknown;
        returnTypeIsUnknown = method.restype != null && isUnknown(method.restype.type);
        super.visitMethodDef(method);
        returnTypeIsUnknown = outer;
    }

    @Override
    public void visitLambda(JCLambda lambda) {
        boolean outer = returnTypeIsUnknown;
        returnTypeIsUnknown = lambda.type == null || isUnknown(lambda.type) || isUnknown(lambda.target);
        super.visitLambda(lambda);
        if (returnTypeIsUnknown) {
            // Flow analysis skips such a lambda. As a Runnable it may throw nothing, which is right for any target.
            lambda.type = lambda.target = runnable;
        }
        returnTypeIsUnknown = outer;
    }

    @Override
    public void visitCatch(JCCatch handler) {
        super.visitCatch(handler);
        JCExpression caught = handler.param.vartype;
        for (JCExpression type : caught instanceof JCTypeUnion union ? union.alternatives : List.of(caught)) {
            type.type = isUnknown(type.type) ? uncheckedException : type.type;
        }
    }

    @Override
    public void visitReturn(JCReturn statement) {
        if (returnTypeIsUnknown && statement.expr != null && !TreeInfo.isNull(statement.expr) && isEdited(statement)) {
            reject(statement.pos, "it returns to a type that the compiler cannot find");
        }
        super.visitReturn(statement);
    }

    private boolean isEdited(JCTree tree) {
        for (int range = 0; 2 * range < edited.length; range++) {
            if (edited[2 * range] <= tree.pos && tree.pos < edited[2 * range + 1]) {
                reached.set(range);
                return true;
            }
        }
        return false;
    }

    private static boolean isUnknown(Type type) {
        return type != null && type.hasTag(TypeTag.ERROR);
    }

    private void reject(int position, String reason) {
        faults.add(new Fault("limner.unchecked", position, position, position, "cannot be checked: " + reason));
    }
}
