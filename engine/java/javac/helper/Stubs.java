import com.sun.source.tree.MemberSelectTree;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.JCTree.JCIdent;
import com.sun.tools.javac.tree.JCTree.JCImport;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import com.sun.tools.javac.tree.JCTree.JCModifiers;
import com.sun.tools.javac.tree.JCTree.JCPrimitiveTypeTree;
import com.sun.tools.javac.tree.JCTree.JCVariableDecl;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.tree.TreeScanner;
import com.sun.tools.javac.util.List;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Cuts another source file down to what its users can see. javac loads every class that a loaded source imports, so
 * in a large project each import that is dropped here spares many files.
 */
final class Stubs {
    private static final Pattern TYPE_HEADER =
            Pattern.compile("(?<![\\w$.])(class|interface|enum)\\s|(?<![\\w$.])record\\s+[^\\s(<=]+\\s*[(<]");

    private Stubs() {}

    /** Without comments, and with all braces emptied but those of types. Half-typed code in a body goes with it. */
    static String withoutBodies(String source) {
        var kept = new StringBuilder();
        var header = new StringBuilder();
        int parentheses = 0;
        int skipping = 0;
        for (int at = source.startsWith("\ufeff") ? 1 : 0, end; at < source.length(); at = end) {
            end = endOfToken(source, at);
            char first = source.charAt(at);
            if (skipping > 0) {
                skipping += first == '{' ? 1 : first == '}' ? -1 : 0;
            } else if (end > at + 1) {
                kept.append(first == '/' ? " " : source.substring(at, end));
                header.append(' ');
            } else {
                boolean isBody = first == '{' && (parentheses > 0 || !TYPE_HEADER.matcher(header).find());
                skipping = isBody ? 1 : 0;
                kept.append(first).append(isBody ? "}" : "");
                header.append(first);
                parentheses = Math.max(0, parentheses + (first == '(' ? 1 : first == ')' ? -1 : 0));
                if (parentheses == 0 && (first == ';' || first == '{' || first == '}')) {
                    header.setLength(0);
                }
            }
        }
        return kept.toString();
    }

    /** The end of the comment or literal at {@code at}; any other character is a token of its own. */
    private static int endOfToken(String source, int at) {
        char first = source.charAt(at);
        if (first == '/' && source.startsWith("/*", at)) {
            int close = source.indexOf("*/", at + 2);
            return close < 0 ? source.length() : close + 2;
        }
        boolean comment = first == '/' && source.startsWith("//", at);
        if (!comment && first != '"' && first != '\'') {
            return at + 1;
        }
        String quote = source.startsWith("\"\"\"", at) ? "\"\"\"" : String.valueOf(first);
        for (int i = at + quote.length(); i < source.length(); i++) {
            char next = source.charAt(i);
            if (quote.length() == 1 && (next == '\n' || next == '\r')) {
                return i;
            } else if (!comment && next == '\\') {
                i++;
            } else if (!comment && source.startsWith(quote, i)) {
                return i + quote.length();
            }
        }
        return source.length();
    }

    /** Drops private members, annotations, initialisers that are no constants, and the imports that only they need. */
    static void prune(JCCompilationUnit unit) {
        Set<String> used = new HashSet<>(Set.of("*"));
        new TreeScanner() {
            @Override
            public void visitClassDef(JCClassDecl type) {
                boolean isRecord = (type.mods.flags & Flags.RECORD) != 0;
                type.defs = List.from(type.defs.stream().filter(member -> isRecord || isVisible(member)).toList());
                super.visitClassDef(type);
            }

            @Override
            public void visitVarDef(JCVariableDecl variable) {
                if ((variable.mods.flags & Flags.ENUM) == 0 && !mayBeConstant(variable)) {
                    variable.init = null;
                }
                super.visitVarDef(variable);
            }

            @Override
            public void visitModifiers(JCModifiers modifiers) {
                modifiers.annotations = List.nil();
            }

            @Override
            public void visitIdent(JCIdent name) {
                used.add(name.toString());
            }
        }.scan(List.from(unit.defs.stream().filter(JCClassDecl.class::isInstance).toList()));
        unit.defs = List.from(unit.defs.stream().filter(tree -> !isUnusedImport(tree, used)).toList());
        unit.docComments = null;
    }

    private static boolean isUnusedImport(JCTree tree, Set<String> used) {
        return tree instanceof JCImport line
                && line.getQualifiedIdentifier() instanceof MemberSelectTree name
                && !used.contains(name.getIdentifier().toString());
    }

    /** Private constructors stay, since javac would otherwise supply a public one. */
    private static boolean isVisible(JCTree member) {
        if (member instanceof JCMethodDecl method) {
            return (method.mods.flags & Flags.PRIVATE) == 0 || TreeInfo.isConstructor(method) || Lombok.isMarker(method);
        }
        return !(member instanceof JCVariableDecl field) || (field.mods.flags & Flags.PRIVATE) == 0 || mayBeConstant(field);
    }

    private static boolean mayBeConstant(JCVariableDecl field) {
        return field.init != null
                && (field.vartype instanceof JCPrimitiveTypeTree || String.valueOf(field.vartype).endsWith("String"));
    }
}
