package io.drover.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A reply that is read as it arrives. Closing it disconnects the client, even before the headers have arrived. */
public final class OpenStream implements AutoCloseable {
    private final ByteArrayOutputStream received = new ByteArrayOutputStream();
    private final CompletableFuture<HttpResponse.ResponseInfo> head = new CompletableFuture<>();
    private final CompletableFuture<HttpResponse<Void>> completion;

    OpenStream(Function<HttpResponse.BodyHandler<Void>, CompletableFuture<HttpResponse<Void>>> send) {
        completion = send.apply(info -> {
            head.complete(info);
            return HttpResponse.BodySubscribers.ofByteArrayConsumer(piece -> piece.ifPresent(received::writeBytes));
        });
    }

    public boolean hasHead() {
        return head.isDone();
    }

    public int status() {
        return head().statusCode();
    }

    public @Nullable String header(String name) {
        return head().headers().firstValue(name).orElse(null);
    }

    public String bodySoFar() {
        return received.toString(UTF_8);
    }

    /** Waits until {@code text} has arrived, and returns the body so far. */
    public String readUntil(String text) {
        await().untilAsserted(() -> assertThat(bodySoFar()).contains(text));
        return bodySoFar();
    }

    /** Waits for the whole body and returns it. This method throws if the connection broke before the body ended. */
    public String readAll() {
        await("the end of the reply").until(completion::isDone);
        completion.join();
        return bodySoFar();
    }

    public void hangUp() {
        completion.cancel(true);
    }

    @Override
    public void close() {
        hangUp();
    }

    private HttpResponse.ResponseInfo head() {
        await("the head of the reply").until(head::isDone);
        return head.join();
    }
}
