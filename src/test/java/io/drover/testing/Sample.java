package io.drover.testing;

import java.util.List;

/**
 * One small request and reply in each dialect, as literal text. Every reply says "Hello wörld" and reports 10 input
 * tokens and 5 output tokens. In every stream, event 0 is a preamble, event 1 is the first content, and the last event
 * is the terminal one.
 */
public enum Sample {
    CHAT("openai", """
            {"model":"MODEL","messages":[{"role":"user","content":"Say hello"}]}""", """
            {"id":"chatcmpl-1","object":"chat.completion","created":1,"model":"upstream","choices":[{"index":0,\
            "message":{"role":"assistant","content":"Hello wörld"},"finish_reason":"stop"}],\
            "usage":{"prompt_tokens":10,"completion_tokens":5,"total_tokens":15}}""", """
            data: {"id":"chatcmpl-1","model":"upstream","choices":[{"index":0,"delta":{"role":"assistant","content":""}}]}

            data: {"id":"chatcmpl-1","model":"upstream","choices":[{"index":0,"delta":{"content":"Hello"}}]}

            data: {"id":"chatcmpl-1","model":"upstream","choices":[{"index":0,"delta":{"content":" wörld"}}]}

            data: {"id":"chatcmpl-1","model":"upstream","choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}

            data: {"id":"chatcmpl-1","choices":[],"usage":{"prompt_tokens":10,"completion_tokens":5,"total_tokens":15}}

            data: [DONE]

            """),
    RESPONSES("openai", """
            {"model":"MODEL","input":"Say hello"}""", """
            {"id":"resp_1","object":"response","status":"completed","model":"upstream","error":null,"output":[\
            {"type":"message","id":"msg_1","role":"assistant","content":[{"type":"output_text","text":"Hello wörld"}]}],\
            "usage":{"input_tokens":10,"output_tokens":5,"total_tokens":15}}""", """
            event: response.created
            data: {"type":"response.created","sequence_number":0,"response":{"id":"resp_1","model":"upstream","status":"in_progress"}}

            event: response.output_item.added
            data: {"type":"response.output_item.added","sequence_number":1,"output_index":0,\
            "item":{"type":"message","id":"msg_1","role":"assistant","content":[]}}

            event: response.output_text.delta
            data: {"type":"response.output_text.delta","sequence_number":2,"item_id":"msg_1","output_index":0,"content_index":0,\
            "delta":"Hello wörld"}

            event: response.output_item.done
            data: {"type":"response.output_item.done","sequence_number":3,"output_index":0,\
            "item":{"type":"message","id":"msg_1","role":"assistant","content":[{"type":"output_text","text":"Hello wörld"}]}}

            event: response.completed
            data: {"type":"response.completed","sequence_number":4,"response":{"id":"resp_1","model":"upstream","status":"completed",\
            "usage":{"input_tokens":10,"output_tokens":5,"total_tokens":15}}}

            """),
    MESSAGES("anthropic", """
            {"model":"MODEL","max_tokens":100,"messages":[{"role":"user","content":"Say hello"}]}""", """
            {"id":"msg_1","type":"message","role":"assistant","model":"upstream","content":[{"type":"text","text":"Hello wörld"}],\
            "stop_reason":"end_turn","usage":{"input_tokens":10,"output_tokens":5}}""", """
            event: message_start
            data: {"type":"message_start","message":{"id":"msg_1","role":"assistant","model":"upstream","content":[],\
            "usage":{"input_tokens":10,"output_tokens":1}}}

            event: content_block_start
            data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}

            event: content_block_delta
            data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"Hello wörld"}}

            event: content_block_stop
            data: {"type":"content_block_stop","index":0}

            event: message_delta
            data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":5}}

            event: message_stop
            data: {"type":"message_stop"}

            """),
    GEMINI("gemini", """
            {"contents":[{"role":"user","parts":[{"text":"Say hello"}]}]}""", """
            {"candidates":[{"content":{"role":"model","parts":[{"text":"Hello wörld"}]},"finishReason":"STOP"}],\
            "usageMetadata":{"promptTokenCount":10,"candidatesTokenCount":5,"totalTokenCount":15},"modelVersion":"upstream"}""", """
            data: {"candidates":[{"content":{"role":"model","parts":[{"text":""}]}}],"modelVersion":"upstream"}

            data: {"candidates":[{"content":{"role":"model","parts":[{"text":"Hello"}]}}],"modelVersion":"upstream"}

            data: {"candidates":[{"content":{"role":"model","parts":[{"text":" wörld"}]},"finishReason":"STOP"}],\
            "usageMetadata":{"promptTokenCount":10,"candidatesTokenCount":5,"totalTokenCount":15},"modelVersion":"upstream"}

            """);

    private final String providerType;
    private final String request;
    private final String reply;
    private final String stream;

    Sample(String providerType, String request, String reply, String stream) {
        this.providerType = providerType;
        this.request = request;
        this.reply = reply;
        this.stream = stream;
    }

    /** Returns a provider type that speaks this dialect. */
    public String providerType() {
        return providerType;
    }

    public String path(String model, boolean streamed) {
        return switch (this) {
            case CHAT -> "/v1/chat/completions";
            case RESPONSES -> "/v1/responses";
            case MESSAGES -> "/v1/messages";
            case GEMINI ->
                "/v1beta/models/" + model + (streamed ? ":streamGenerateContent?alt=sse" : ":generateContent");
        };
    }

    /** Returns a request body. A streamed Chat request asks for usage, so that Drover has no reason to change it. */
    public String request(String model, boolean streamed) {
        String options = this == CHAT ? "\"stream_options\":{\"include_usage\":true}," : "";
        String flags = streamed && this != GEMINI ? "\"stream\":true," + options : "";
        return "{" + flags + request.replace("MODEL", model).substring(1);
    }

    public String reply() {
        return reply;
    }

    public String stream() {
        return stream;
    }

    public List<String> events() {
        return List.of(stream.split("(?<=\n\n)"));
    }

    /** Returns the events up to and including the first content. */
    public List<String> opening() {
        return events().subList(0, 2);
    }

    /** Returns the events after {@link #opening}. */
    public List<String> rest() {
        return events().subList(2, events().size());
    }

    /** Returns a successful reply in the dialect of the request. */
    public static Script answer(ReceivedRequest request) {
        String target = request.target();
        Sample sample = target.contains("/v1beta/")
                ? GEMINI
                : target.contains("/messages") ? MESSAGES : target.contains("/responses") ? RESPONSES : CHAT;
        boolean streamed =
                target.contains(":stream") || request.json().path("stream").booleanValue(false);
        return streamed ? Script.stream(sample.events()) : Script.ok(sample.reply);
    }
}
