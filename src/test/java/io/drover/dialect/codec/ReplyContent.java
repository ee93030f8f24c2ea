package io.drover.dialect.codec;

import io.drover.common.Dialect;
import io.drover.conversation.Part;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.Tool;
import io.drover.dialect.Protocol;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a reply amounts to, however it was cut into events. */
record ReplyContent(String thought, String text, List<Part.ToolCall> calls, ReplyEvent.StopReason reason) {
    static ReplyContent inStream(Dialect dialect, List<SseEvent> stream) {
        return decoded(dialect, decoder -> stream.forEach(event -> decoder.event(JsonTrees.lenient(event.data()))));
    }

    static ReplyContent inWhole(Dialect dialect, String reply) {
        ReplyContent said = decoded(dialect, decoder -> decoder.whole(JsonTrees.lenient(reply)));
        // A decoder may give no arguments for an empty object, and every encoder writes one for none.
        List<Part.ToolCall> calls = said.calls.stream()
                .map(call -> call.arguments().isEmpty() ? new Part.ToolCall(call.id(), call.name(), "{}") : call)
                .toList();
        return new ReplyContent(said.thought, said.text, calls, said.reason);
    }

    /** Every text comes in pieces of {@code pieceLength} code points. */
    ReplyEncoder encoded(Dialect dialect, boolean stream, int pieceLength) {
        ReplyEncoder encoder = Protocol.of(dialect)
                .codec()
                .encoder(
                        new EncoderContext("m", DialectPair.ISSUER, new ToolNameMapper(List.of()), stream, true, true));
        encoder.accept(new ReplyEvent.Begin("upstream"));
        pieces(thought, pieceLength).map(ReplyEvent.Thinking::new).forEach(encoder);
        pieces(text, pieceLength).map(ReplyEvent.Text::new).forEach(encoder);
        for (Part.ToolCall call : calls) {
            encoder.accept(new ReplyEvent.ToolCall(call.id(), call.name().local()));
            pieces(call.arguments(), pieceLength).map(ReplyEvent.Arguments::new).forEach(encoder);
        }
        encoder.accept(new ReplyEvent.Stop(reason, ""));
        return encoder;
    }

    ReplyContent withoutThought() {
        return new ReplyContent("", text, calls, reason);
    }

    private static Stream<String> pieces(String text, int length) {
        return Pattern.compile("(?s).{1," + length + "}")
                .matcher(text)
                .results()
                .map(MatchResult::group);
    }

    private static ReplyContent decoded(Dialect dialect, Consumer<ReplyDecoder> feed) {
        List<ReplyEvent> events = new ArrayList<>();
        ReplyDecoder decoder = Protocol.of(dialect).codec().decoder(events::add);
        feed.accept(decoder);
        decoder.end();
        StringBuilder thought = new StringBuilder();
        StringBuilder text = new StringBuilder();
        List<Part.ToolCall> calls = new ArrayList<>();
        ReplyEvent.StopReason reason = ReplyEvent.StopReason.END;
        for (ReplyEvent event : events) {
            if (event instanceof ReplyEvent.Thinking thinking) {
                thought.append(thinking.delta());
            } else if (event instanceof ReplyEvent.Text piece) {
                text.append(piece.delta());
            } else if (event instanceof ReplyEvent.ToolCall call) {
                calls.add(new Part.ToolCall(call.id(), Tool.Name.of(call.name()), ""));
            } else if (event instanceof ReplyEvent.Arguments more) {
                Part.ToolCall last = calls.remove(calls.size() - 1);
                calls.add(new Part.ToolCall(last.id(), last.name(), last.arguments() + more.delta()));
            } else if (event instanceof ReplyEvent.Stop stop) {
                reason = stop.reason();
            }
        }
        return new ReplyContent(thought.toString(), text.toString(), calls, reason);
    }
}
