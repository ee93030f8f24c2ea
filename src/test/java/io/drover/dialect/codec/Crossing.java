package io.drover.dialect.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.conversation.Accepts;
import io.drover.conversation.Dialect;
import io.drover.conversation.Effort;
import io.drover.conversation.Flavor;
import io.drover.conversation.Operation;
import io.drover.conversation.Part;
import io.drover.conversation.Usage;
import io.drover.dialect.sse.SseEvent;
import io.drover.dialect.sse.SseReader;
import io.drover.testing.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A call from one dialect to a plain reasoning model of another, without sockets. */
record Crossing(Dialect from, Dialect to) {
    static final String ISSUER = "issuer";

    private static final Accepts ACCEPTS = new Accepts(
            Accepts.Thinking.EITHER,
            Set.of(Effort.NONE, Effort.LOW, Effort.MEDIUM, Effort.HIGH),
            false,
            Accepts.When.WITHOUT_THINKING,
            Accepts.When.ALWAYS,
            true,
            true,
            true,
            true,
            true,
            false,
            false);

    private static final ThoughtStore FORGETFUL = new ThoughtStore() {
        @Override
        public void keep(String callId, List<Part> thoughts) {}

        @Override
        public List<Part> before(String callId) {
            return List.of();
        }
    };

    static List<Crossing> all() {
        return Stream.of(Dialect.values())
                .flatMap(from ->
                        Stream.of(Dialect.values()).filter(to -> to != from).map(to -> new Crossing(from, to)))
                .toList();
    }

    static Fit fit(boolean stream) {
        return new Fit("upstream", ISSUER, Flavor.OTHER, ACCEPTS, 4096, stream, false, 1_000_000, new Dropped());
    }

    /** The member of a request that holds its turns. */
    static String historyOf(Dialect dialect) {
        return switch (dialect) {
            case CHAT, MESSAGES -> "messages";
            case RESPONSES -> "input";
            case GEMINI -> "contents";
        };
    }

    /** The least request, with {@code members} added or put in place of its own. */
    static String asking(Dialect dialect, String members) {
        ObjectNode request =
                Trees.request(Sample.valueOf(dialect.name()).request("m", false).getBytes(UTF_8));
        return request.setAll(Trees.request(("{" + members + "}").getBytes(UTF_8)))
                .toString();
    }

    Translation translation(String body, Fit fit) {
        return new Translation(from, body.getBytes(UTF_8), to, fit, true, FORGETFUL);
    }

    String sent(String body) {
        return new String(translation(body, fit(false)).takeRequest(Operation.GENERATE), UTF_8);
    }

    List<String> dropped(String body) {
        Fit fit = fit(false);
        translation(body, fit);
        return Stream.of(fit.dropped().header().split(", "))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    String answered(String reply) {
        return new String(translation(asking(from, ""), fit(false)).whole(reply.getBytes(UTF_8), Usage.NONE, 0), UTF_8);
    }

    /** What the caller gets of a provider's stream that arrives cut at {@code splits}. */
    List<SseEvent> streamed(byte[] stream, int... splits) {
        Translation translation = translation(asking(from, ""), fit(true));
        SseReader reader = new SseReader(stream.length + 1);
        List<SseEvent> events = new ArrayList<>();
        int start = 0;
        for (int end : IntStream.concat(IntStream.of(splits), IntStream.of(stream.length))
                .toArray()) {
            events.addAll(translation.events(reader.read(Arrays.copyOfRange(stream, start, end))));
            start = end;
        }
        events.addAll(translation.ending(reader.finish(), Usage.NONE, 0));
        return events;
    }

    /** The same for a stream of these data, one to a line. */
    List<SseEvent> streamed(String lines) {
        return streamed(lines.lines()
                .map(line -> "data: " + line + "\n\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8));
    }
}
