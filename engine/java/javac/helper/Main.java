import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Keeps javac warm for Limner. Each message, either way, is a list of strings; offsets count code points.
 *
 * <pre>
 * open KEY PATH ENCODING OPTIONS SOURCE_ROOTS CLASSPATH STUB_ROOTS STRAYS PLATFORM
 *     (BUFFER_PATH BUFFER_TEXT)*  ->  ok new|kept
 * compile TEXT (START END)*  ->  ok (CODE POSITION START END MESSAGE)*  |  failed REASON
 * </pre>
 */
public final class Main {
    private static final long STACK_BYTES = 64L << 20;

    private Project project;
    private Session session;

    /** The only argument is how many seconds to stay without a request. */
    public static void main(String[] arguments) {
        var output = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        System.setOut(System.err);
        var requests = new LinkedBlockingQueue<List<String>>();
        long idleSeconds = Long.parseLong(arguments[0]);
        new Thread(null, () -> new Main().serve(requests, output, idleSeconds), "javac", STACK_BYTES).start();
        // This thread only reads, so that it sees the parent go even while javac is stuck.
        try (var input = new DataInputStream(new BufferedInputStream(System.in))) {
            while (true) {
                requests.add(read(input));
            }
        } catch (IOException parentGone) {
            Runtime.getRuntime().halt(0);
        }
    }

    private void serve(BlockingQueue<List<String>> requests, DataOutputStream output, long idleSeconds) {
        try {
            for (List<String> request; (request = requests.poll(idleSeconds, TimeUnit.SECONDS)) != null; ) {
                write(output, answer(request));
            }
        } catch (Throwable fault) {
            fault.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private List<String> answer(List<String> request) throws IOException {
        List<String> fields = request.subList(1, request.size());
        try {
            return request.get(0).equals("open") ? open(fields) : compile(fields);
        } catch (RuntimeException | AssertionError | StackOverflowError | OutOfMemoryError fault) {
            endSession();
            fault.printStackTrace();
            return List.of("failed", fault.toString());
        }
    }

    private List<String> open(List<String> fields) throws IOException {
        project = Project.of(fields);
        if (session != null && !session.serves(project)) {
            endSession();
        }
        return List.of("ok", session == null ? "new" : "kept");
    }

    private List<String> compile(List<String> fields) throws IOException {
        String text = fields.get(0);
        int[] edited = fields.stream().skip(1).mapToInt(at -> text.offsetByCodePoints(0, Integer.parseInt(at))).toArray();
        var reply = new ArrayList<>(List.of("ok"));
        for (Fault fault : faults(text, edited)) {
            reply.add(fault.code());
            for (long at : new long[] {fault.position(), fault.start(), fault.end()}) {
                reply.add(String.valueOf(at < 0 ? -1 : text.codePointCount(0, (int) Math.min(at, text.length()))));
            }
            reply.add(fault.message());
        }
        return reply;
    }

    private List<Fault> faults(String text, int[] edited) throws IOException {
        if (session != null && !session.isSpent()) {
            try {
                return session.compile(text, edited);
            } catch (RuntimeException | AssertionError | OutOfMemoryError fault) {
                // What earlier versions left behind may be the cause.
                fault.printStackTrace();
            }
        }
        endSession();
        session = new Session(project);
        return session.compile(text, edited);
    }

    private void endSession() throws IOException {
        Session ended = session;
        session = null;
        if (ended != null) {
            ended.close();
            ended = null;
            // Left to itself, the heap grows to its limit before it lets go of a session.
            System.gc();
        }
    }

    // Strings travel as raw UTF-16, since a buffer may hold half of a surrogate pair.
    private static List<String> read(DataInputStream input) throws IOException {
        var message = new ArrayList<String>();
        for (int left = input.readInt(); left > 0; left--) {
            byte[] bytes = new byte[input.readInt()];
            input.readFully(bytes);
            message.add(ByteBuffer.wrap(bytes).asCharBuffer().toString());
        }
        return message;
    }

    private static void write(DataOutputStream output, List<String> message) throws IOException {
        output.writeInt(message.size());
        for (String field : message) {
            output.writeInt(2 * field.length());
            output.writeChars(field);
        }
        output.flush();
    }
}
