package io.drover.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/**
 * A provider on a real socket that shares no code with Drover. It plays the scripts given to {@link #next} in order,
 * and then the one given to {@link #always}. By default it answers with the {@link Sample} that suits the request's
 * path.
 */
public final class ScriptedProvider implements AutoCloseable {
    private final Queue<Script> scripts = new ConcurrentLinkedQueue<>();
    private final List<ReceivedRequest> requests = new CopyOnWriteArrayList<>();
    private volatile Function<ReceivedRequest, Script> defaultScript = Sample::answer;
    private final LoopbackServer server = new LoopbackServer(this::serve);

    /** Returns the base URL, which has no path. After the provider is closed, connections to it are refused. */
    public String url() {
        return "http://127.0.0.1:" + server.port();
    }

    public ScriptedProvider next(Script... inOrder) {
        scripts.addAll(List.of(inOrder));
        return this;
    }

    public ScriptedProvider always(Script script) {
        return always(request -> script);
    }

    public ScriptedProvider always(Function<ReceivedRequest, Script> choice) {
        defaultScript = choice;
        return this;
    }

    public List<ReceivedRequest> requests() {
        return List.copyOf(requests);
    }

    /** Waits for the request at {@code index}, counted from zero. */
    public ReceivedRequest request(int index) {
        await("request " + index + " at the provider").until(() -> requests.size() > index);
        return requests.get(index);
    }

    public ReceivedRequest onlyRequest() {
        assertThat(requests).as("requests at the provider").hasSize(1);
        return requests.get(0);
    }

    /** Closes every connection, idle ones included, and keeps listening. */
    public void closeConnections() {
        server.closeConnections();
    }

    @Override
    public void close() {
        server.close();
    }

    private void serve(Socket socket) throws IOException, InterruptedException {
        InputStream in = new BufferedInputStream(socket.getInputStream());
        while (!socket.isClosed()) {
            ReceivedRequest request = read(in, socket.getPort());
            Script script = scripts.poll();
            requests.add(request);
            try {
                new ScriptPlayer(socket, script == null ? defaultScript.apply(request) : script).play();
            } catch (IOException e) {
                request.markClosed();
                throw e;
            }
        }
    }

    private static ReceivedRequest read(InputStream in, int connection) throws IOException {
        List<String> head = LoopbackServer.readHead(in);
        Map<String, String> headers = new TreeMap<>();
        for (String line : head.subList(1, head.size())) {
            String[] field = line.split(":", 2);
            headers.merge(field[0].toLowerCase(Locale.ROOT), field[1].strip(), (one, other) -> one + "," + other);
        }
        byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
        return new ReceivedRequest(head.get(0).split(" ", 3)[1], headers, body, connection);
    }
}
