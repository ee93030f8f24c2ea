package io.drover.testing;

import java.net.http.HttpResponse;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A whole reply from Drover. */
public record Answer(HttpResponse<String> response) {
    public int status() {
        return response.statusCode();
    }

    public @Nullable String header(String name) {
        return response.headers().firstValue(name).orElse(null);
    }

    public String body() {
        return response.body();
    }

    public JsonNode json() {
        return JsonMapper.shared().readTree(body());
    }

    /** The error's message, which all four dialects keep in the same place. */
    public String error() {
        return json().at("/error/message").asString("");
    }

    @Override
    public String toString() {
        return status() + " " + body();
    }
}
