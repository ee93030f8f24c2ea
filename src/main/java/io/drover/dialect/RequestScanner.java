package io.drover.dialect;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Outlines a request of any dialect in one pass, with no tree. */
public final class RequestScanner {
    private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private final Endpoint endpoint;
    private final JsonCursor json;
    private final List<BodyPatcher.Span> modelSpans = new ArrayList<>();
    private final OutputLimitScanner output;
    private final ToolScanner tools;
    private final InputScanner input;
    private @Nullable String model;
    private @Nullable Boolean stream;

    private boolean background;
    private @Nullable String cacheKey;
    private @Nullable String continues;
    private BodyPatcher.@Nullable Span streamOptions;

    private RequestScanner(Endpoint endpoint, JsonCursor json) {
        this.endpoint = endpoint;
        this.json = json;
        this.output = new OutputLimitScanner(json, endpoint.dialect());
        this.tools = new ToolScanner(json);
        this.input = new InputScanner(json, endpoint.dialect(), tools);
    }

    /** Providers refuse the mark that some editors put at the start of a file. */
    public static byte[] withoutBom(byte[] body) {
        boolean marked = body.length >= BOM.length && Arrays.equals(body, 0, BOM.length, BOM, 0, BOM.length);
        return marked ? Arrays.copyOfRange(body, BOM.length, body.length) : body;
    }

    /** @throws CallFailure if the body is not a request */
    public static RequestSummary scan(Endpoint endpoint, byte[] body) {
        return scan(endpoint, body, "");
    }

    /** @param defaultModel for a request that names none */
    public static RequestSummary scan(Endpoint endpoint, byte[] body, String defaultModel) {
        try (JsonCursor json = new JsonCursor(body, 0, body.length)) {
            return new RequestScanner(endpoint, json).outline(body, defaultModel);
        } catch (StreamConstraintsException e) {
            throw refusal("The body is nested more than " + Json.MAX_DEPTH
                    + " deep, or has an absurdly long name or number.");
        } catch (JacksonException e) {
            throw refusal("The body is not valid JSON in UTF-8: " + Json.complaintOf(e));
        }
    }

    private RequestSummary outline(byte[] body, String defaultModel) {
        if (!json.isObject()) {
            throw refusal("The body must be a JSON object.");
        }
        json.members(this::topLevel);
        int closingBrace = json.start();
        if (json.hasMore()) {
            throw refusal("The body has more text after its JSON object.");
        }
        String named = requireNonNullElse(endpoint.model(), requireNonNullElse(model, defaultModel));
        if (named.isBlank()) {
            throw refusal("The request names no model. Set \"model\".");
        }
        boolean streams = endpoint.dialect() == Dialect.GEMINI
                ? endpoint.stream()
                : endpoint.operation() == Operation.GENERATE && Boolean.TRUE.equals(stream);
        // The provider would answer at once, and then do the work unseen and unbilled.
        if (background && !streams && endpoint.dialect() == Dialect.RESPONSES) {
            throw refusal(
                    "\"background\" needs \"stream\": true, since a stored response cannot be fetched through Drover.");
        }

        BodyPatcher.Edit usageOption =
                streams && endpoint.dialect() == Dialect.CHAT ? usageOption(body, closingBrace) : null;
        return new RequestSummary(
                named,
                streams,
                background && endpoint.dialect() == Dialect.RESPONSES,
                output.limit(),
                input.size(body.length),
                input.modalities(),
                tools.hasTools(),
                tools.hasHostedTools(),
                tools.models(),
                input.hasForeignState(),
                cacheKey,
                continues,
                modelSpans,
                usageOption);
    }

    private void topLevel(String name) {
        switch (name) {
            case "model" -> readModel();
            case "stream" -> readStream();
            case "background" -> background |= json.isTrue();
            case "stream_options" -> streamOptions = span();
            case "tools", "functions" -> tools.list();
            case "fallbacks", "models", "context_window_fallbacks", "content_policy_fallbacks" -> tools.fallbacks();
            case "mcp_servers", "web_search_options", "search_parameters", "plugins" -> tools.hostedSetting();
            case "prompt_cache_key" -> cacheKey = textOrNull();
            case "previous_response_id", "conversation" -> {
                continues = json.isText() ? textOrNull() : continues;
                json.member("id", () -> continues = textOrNull());
            }
            case "requests" -> json.items(this::innerRequest);
            case "generateContentRequest", "generate_content_request" -> innerRequest();
            default -> {
                // Servers written in Go match names in any case, and would obey this one instead of the checked one.
                if (name.equalsIgnoreCase("model") || name.equalsIgnoreCase("stream")) {
                    throw refusal("Write \"" + name + "\" in lower case.");
                }
                if (!output.member(name)) {
                    input.member(name);
                }
            }
        }
    }

    private void readModel() {
        if (model != null || !json.isText()) {
            throw refusal("\"model\" must be a string, given once.");
        }
        modelSpans.add(span());
        model = json.text();
    }

    private void readStream() {
        if (stream != null || !(json.isBoolean() || json.isNull())) {
            throw refusal("\"stream\" must be true or false, given once.");
        }
        stream = json.isTrue();
    }

    /** Gemini's batches and token counts wrap requests, each of which names the model again. */
    private void innerRequest() {
        json.members(name -> {
            if (name.equals("model") && json.isText() && endpoint.dialect() == Dialect.GEMINI) {
                modelSpans.add(span());
            } else {
                input.member(name);
            }
        });
    }

    private BodyPatcher.@Nullable Edit usageOption(byte[] body, int closingBrace) {
        if (streamOptions == null) {
            return new BodyPatcher.Edit(
                    new BodyPatcher.Span(closingBrace, closingBrace), ",\"stream_options\":{\"include_usage\":true}");
        }
        JsonNode given = Json.MAPPER.readTree(body, streamOptions.from(), streamOptions.to() - streamOptions.from());
        if (given.path("include_usage").booleanValue(false)) {
            return null;
        }
        ObjectNode options = given instanceof ObjectNode object ? object : Json.object();
        return new BodyPatcher.Edit(
                streamOptions, options.put("include_usage", true).toString());
    }

    private BodyPatcher.Span span() {
        return new BodyPatcher.Span(json.start(), json.end());
    }

    private @Nullable String textOrNull() {
        return json.text().isEmpty() ? null : json.text();
    }

    private static CallFailure refusal(String message) {
        return FailureKind.BAD_REQUEST.because(message);
    }
}
