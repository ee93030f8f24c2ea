package io.drover.testing;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the requests of an agent's conversation in Messages, and the replies that say what a provider cached. */
public final class AgentTurn {

    public static final Script WRITTEN = reply(10, 0, 10_000);
    public static final Script READ = reply(10, 10_000, 20);
    public static final Script UNCACHED = reply(10_010, 0, 0);

    /** The model {@code m} at the Anthropic provider {@code p}, where a miss of 10,000 tokens wastes $0.0345. */
    public static final String SETTINGS = """
            providers: [{name: p, type: anthropic, base-url: <p>, api-keys: [secret]}]
            models: [{name: m, deployments: [{provider: p}], price: {input: 3, output: 15, cache-read: 0.3, cache-write: 3.75}}]
            """;

    public static final String MARK = ",\"cache_control\":{\"type\":\"ephemeral\"}";

    private AgentTurn() {}

    /** Its texts are TOOL, SYSTEM, QUESTION 1, ANSWER 1 and so on, and its last message is marked for the cache. */
    public static String request(int turn) {
        String history = IntStream.range(1, turn)
                .mapToObj(number -> """
                        {"role":"user","content":"QUESTION %d"},{"role":"assistant","content":"ANSWER %d"},""".formatted(number, number))
                .collect(Collectors.joining());
        return """
                {"model":"m","max_tokens":100,"tools":[{"name":"TOOL","input_schema":{"type":"object"}}],"system":"SYSTEM",
                 "messages":[%s{"role":"user","content":[{"type":"text","text":"QUESTION %d"%s}]}]}""".formatted(history, turn, MARK);
    }

    public static Script reply(int input, int read, int written) {
        return Script.ok(replyBody(input, read, written));
    }

    public static String replyBody(int input, int read, int written) {
        return """
                {"id":"msg_1","type":"message","role":"assistant","model":"m","content":[{"type":"text","text":"Done."}],
                 "stop_reason":"end_turn","usage":{"input_tokens":%d,"cache_read_input_tokens":%d,
                 "cache_creation_input_tokens":%d,"output_tokens":10}}""".formatted(input, read, written);
    }
}
