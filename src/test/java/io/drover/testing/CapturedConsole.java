package io.drover.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Captures everything that is written to standard output and standard error after its creation, logs included. */
public final class CapturedConsole {
    private static final ByteArrayOutputStream CAPTURED = new ByteArrayOutputStream();

    static {
        System.setOut(tee(System.out));
        System.setErr(tee(System.err));
    }

    private final int startOffset = CAPTURED.size();

    public String text() {
        byte[] all = CAPTURED.toByteArray();
        return new String(all, startOffset, all.length - startOffset, UTF_8);
    }

    /** Waits for the first line that holds {@code text}. */
    public String awaitLine(String text) {
        return await("a line with " + text)
                .until(() -> text().lines().filter(line -> line.contains(text)).findFirst(), Optional::isPresent)
                .orElseThrow();
    }

    /** Waits for the log line of the call with this {@code x-drover-call-id}. */
    public JsonNode awaitCallLog(@Nullable String callId) {
        return JsonMapper.shared().readTree(awaitLine("\"call_id\":\"" + callId + "\""));
    }

    private static PrintStream tee(PrintStream original) {
        OutputStream both = new OutputStream() {
            @Override
            public void write(int one) {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                CAPTURED.write(bytes, offset, length);
                original.write(bytes, offset, length);
            }
        };
        return new PrintStream(both, true, UTF_8);
    }
}
