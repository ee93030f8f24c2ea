package io.drover.gateway.socket.responses;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Ids;
import io.drover.dialect.responses.ResponsesItems;
import io.drover.gateway.body.ByteAccumulator;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A turn that has begun: its message, and its place in the socket's history. */
final class SocketTurn {

    private final TurnMessage message;
    private final SocketHistory history;
    private final SocketHistory.@Nullable Entry previous;
    private final SocketHistory.Chain chain;

    /** An id that the socket does not know stays in the request, because it may name a stored response. */
    SocketTurn(TurnMessage message, SocketHistory history) {
        this.message = message;
        this.history = history;
        this.previous = history.find(message.previousId());
        this.chain = previous == null ? new SocketHistory.Chain(Ids.next("ws_"), message.previousId()) : previous.chain;
    }

    TurnMessage message() {
        return message;
    }

    String chainId() {
        return chain.id();
    }

    /** Returns the pieces of the request, with the earlier turns before the message's input. */
    List<ByteBuffer> requestBody() {
        List<ByteBuffer> items = new ArrayList<>(List.of(message.inputItems()));
        for (SocketHistory.Entry entry = previous; entry != null; entry = entry.previous) {
            items.add(ByteBuffer.wrap(entry.items));
        }
        items.removeIf(run -> !run.hasRemaining());
        Collections.reverse(items);
        return message.toRequest(items, chain.storedId());
    }

    /** Lets later turns continue from this one. A conversation holds its own turns, so none of those is kept here. */
    void remember(String responseId, List<byte[]> outputItems) {
        if (responseId.isEmpty() || message.hasConversation()) {
            return;
        }
        ByteAccumulator items = new ByteAccumulator();
        items.add(message.inputItems());
        for (byte[] item : replayable(outputItems)) {
            if (items.size() > 0) {
                items.add(UTF_8.encode(","));
            }
            items.add(ByteBuffer.wrap(item));
        }
        history.add(new SocketHistory.Entry(responseId, chain, previous, items.take()));
    }

    /** OpenAI refuses reasoning that it has neither stored nor returned the state of. Any other output keeps its bytes. */
    private List<byte[]> replayable(List<byte[]> outputItems) {
        List<byte[]> usable = message.isStored() ? outputItems : ResponsesItems.selfContained(outputItems);
        return usable.size() < outputItems.size() ? usable : outputItems;
    }
}
