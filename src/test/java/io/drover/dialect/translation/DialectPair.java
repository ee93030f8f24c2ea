package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.ChatHabits;
import io.drover.common.Dialect;
import io.drover.common.ModelCapabilities;
import io.drover.common.Operation;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.Usage;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.JsonTrees;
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

/** Translates calls from one dialect to an ordinary reasoning model of another dialect, without sockets. */
record DialectPair(Dialect from, Dialect to) {
    /** Converse is left to tests of its own, because what it can hold depends on the model's family. */
    static final List<Dialect> DIALECTS = List.of(Dialect.CHAT, Dialect.RESPONSES, Dialect.MESSAGES, Dialect.GEMINI);

    static final String ISSUER = "issuer";

    private static final ModelCapabilities CAPABILITIES = new ModelCapabilities(
            ModelCapabilities.Thinking.EITHER,
            Set.of(ReasoningEffort.NONE, ReasoningEffort.LOW, ReasoningEffort.MEDIUM, ReasoningEffort.HIGH),
            false,
            ModelCapabilities.Support.WITHOUT_THINKING,
            ModelCapabilities.Support.ALWAYS,
            true,
            true,
            true,
            true,
            true,
            false,
            null,
            false,
            ChatHabits.NONE);

    static final ReasoningStateStore NO_OP_STORE = new ReasoningStateStore() {
        @Override
        public void save(String callId, List<Part> reasoningParts) {}

        @Override
        public List<Part> find(String callId) {
            return List.of();
        }
    };

    static List<DialectPair> all() {
        return DIALECTS.stream()
                .flatMap(from -> DIALECTS.stream().filter(to -> to != from).map(to -> new DialectPair(from, to)))
                .toList();
    }

    static TargetProfile targetProfile(boolean stream) {
        return targetProfile("upstream", stream);
    }

    static TargetProfile targetProfile(String model, boolean stream) {
        return new TargetProfile(model, ISSUER, CAPABILITIES, 4096, stream, false, 1_000_000, new DroppedFields());
    }

    /** Returns the name of the request member that holds the turns. */
    static String turnsField(Dialect dialect) {
        return switch (dialect) {
            case CHAT, MESSAGES, CONVERSE -> "messages";
            case RESPONSES -> "input";
            case GEMINI -> "contents";
        };
    }

    /** Returns a minimal request in which {@code members} are added or replace existing members. */
    static String requestWith(Dialect dialect, String members) {
        ObjectNode request = JsonTrees.parseRequest(
                Sample.valueOf(dialect.name()).request("m", false).getBytes(UTF_8));
        return request.setAll(JsonTrees.parseRequest(("{" + members + "}").getBytes(UTF_8)))
                .toString();
    }

    Translation translation(String body, TargetProfile profile) {
        return new Translation(from, body.getBytes(UTF_8), to, profile, true, NO_OP_STORE);
    }

    String translateRequest(String body) {
        return new String(translation(body, targetProfile(false)).takeRequest(Operation.GENERATE), UTF_8);
    }

    List<String> droppedFields(String body) {
        TargetProfile profile = targetProfile(false);
        translation(body, profile);
        return Stream.of(profile.dropped().toHeaderValue().split(", "))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    String translateReply(String reply) {
        return new String(
                translation(requestWith(from, ""), targetProfile(false))
                        .translateWholeReply(reply.getBytes(UTF_8), Usage.NONE, 0),
                UTF_8);
    }

    /** Returns the events that the caller gets when the provider's stream arrives divided at {@code splits}. */
    List<SseEvent> translateStream(byte[] stream, int... splits) {
        Translation translation = translation(requestWith(from, ""), targetProfile(true));
        SseReader reader = new SseReader(stream.length + 1);
        List<SseEvent> events = new ArrayList<>();
        int start = 0;
        for (int end : IntStream.concat(IntStream.of(splits), IntStream.of(stream.length))
                .toArray()) {
            events.addAll(translation.translateEvents(reader.read(Arrays.copyOfRange(stream, start, end))));
            start = end;
        }
        events.addAll(translation.endStream(reader.finish(), Usage.NONE, 0));
        return events;
    }

    /** Returns the events that the caller gets when each line is the data of one provider event. */
    List<SseEvent> translateStream(String lines) {
        return translateStream(lines.lines()
                .map(line -> "data: " + line + "\n\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8));
    }
}
