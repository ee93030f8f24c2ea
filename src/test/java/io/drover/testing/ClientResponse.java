package io.drover.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A complete response from Drover, as {@link TestClient} received it. */
public record ClientResponse(HttpResponse<String> response) {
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

    /** Returns one string for each item in {@code data}, made of the given fields joined by spaces. */
    public List<String> rows(String... fields) {
        assertThat(status()).as(body()).isEqualTo(200);
        return JsonMapper.shared()
                .reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .readTree(body())
                .path("data")
                .valueStream()
                .map(item -> Stream.of(fields)
                        .map(field -> item.at("/" + field))
                        .map(value -> value.isNumber()
                                ? value.decimalValue().toPlainString()
                                : value.isString() ? value.asString() : value.toString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    /** Returns the error's message, which all four dialects keep in the same place. */
    public String error() {
        return json().at("/error/message").asString("");
    }

    @Override
    public String toString() {
        return status() + " " + body();
    }
}
