package io.drover.dialect.translation;

import io.drover.common.BodyForm;
import io.drover.common.Dialect;
import io.drover.conversation.Part;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.Tool;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.ToolNameResolver;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The content of a reply, regardless of how it was divided into events. */
record ReplyContent(String reasoning, String text, List<Part.ToolCall> calls, ReplyEvent.StopReason reason) {
    static ReplyContent fromStream(Dialect dialect, List<SseEvent> stream) {
        return decode(
                dialect,
                decoder -> stream.forEach(event -> decoder.decodeEvent(JsonTrees.parseOrMissing(event.data()))));
    }

    static ReplyContent fromWholeReply(Dialect dialect, String reply) {
        ReplyContent content = decode(dialect, decoder -> decoder.decodeWhole(JsonTrees.parseOrMissing(reply)));
        // A decoder may give no arguments for an empty object, and every encoder writes an empty object for no
        // arguments.
        List<Part.ToolCall> calls = content.calls.stream()
                .map(call -> call.arguments().isEmpty() ? new Part.ToolCall(call.id(), call.name(), "{}") : call)
                .toList();
        return new ReplyContent(content.reasoning, content.text, calls, content.reason);
    }

    /** Encodes this content, delivering each text in pieces of {@code pieceLength} code points. */
    ReplyEncoder encode(Dialect dialect, boolean stream, int pieceLength) {
        ReplyEncoder encoder = Protocols.of(dialect)
                .codec()
                .newReplyEncoder(new EncoderContext(
                        "m",
                        DialectPair.ISSUER,
                        new ToolNameResolver(List.of()),
                        stream,
                        true,
                        true,
                        BodyForm.STANDARD));
        encoder.accept(new ReplyEvent.Begin("upstream"));
        pieces(reasoning, pieceLength).map(ReplyEvent.Reasoning::new).forEach(encoder);
        pieces(text, pieceLength).map(ReplyEvent.Text::new).forEach(encoder);
        for (Part.ToolCall call : calls) {
            encoder.accept(new ReplyEvent.ToolCall(call.id(), call.name().local()));
            pieces(call.arguments(), pieceLength).map(ReplyEvent.Arguments::new).forEach(encoder);
        }
        encoder.accept(new ReplyEvent.Stop(reason, ""));
        return encoder;
    }

    ReplyContent withoutReasoning() {
        return new ReplyContent("", text, calls, reason);
    }

    private static Stream<String> pieces(String text, int length) {
        return Pattern.compile("(?s).{1," + length + "}")
                .matcher(text)
                .results()
                .map(MatchResult::group);
    }

    private static ReplyContent decode(Dialect dialect, Consumer<ReplyDecoder> feed) {
        List<ReplyEvent> events = new ArrayList<>();
        ReplyDecoder decoder = Protocols.of(dialect).codec().newReplyDecoder(events::add);
        feed.accept(decoder);
        decoder.end();
        StringBuilder reasoning = new StringBuilder();
        StringBuilder text = new StringBuilder();
        List<Part.ToolCall> calls = new ArrayList<>();
        ReplyEvent.StopReason reason = ReplyEvent.StopReason.END;
        for (ReplyEvent event : events) {
            if (event instanceof ReplyEvent.Reasoning thinking) {
                reasoning.append(thinking.delta());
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
        return new ReplyContent(reasoning.toString(), text.toString(), calls, reason);
    }
}
