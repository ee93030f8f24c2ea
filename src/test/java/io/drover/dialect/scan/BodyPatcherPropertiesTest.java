package io.drover.dialect.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.dialect.Endpoint;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Tests with generated bodies that patching changes only the model's name and the usage option. */
class BodyPatcherPropertiesTest {
    private static final JsonMapper JSON = JsonMapper.shared();

    @Property(seed = "1", tries = 300)
    void onlyTheModelsNameChanges(
            @ForAll("members") List<String> before,
            @ForAll("members") List<String> after,
            @ForAll("space") String space,
            @ForAll("text") String asked,
            @ForAll("text") String upstream) {
        UnaryOperator<String> body =
                model -> Stream.of(before, List.of("\"model\"" + space + ":" + space + quoted(model) + space), after)
                        .flatMap(List::stream)
                        .collect(Collectors.joining("," + space, space + "{", "}" + space));

        assertThat(patched(body.apply("m" + asked), upstream)).isEqualTo(body.apply(upstream));
    }

    @Property(seed = "2", tries = 300)
    void aChatStreamAlwaysAsksForUsageAndKeepsItsOtherOptions(
            @ForAll("members") List<String> others, @ForAll("streamOptions") String options, @ForAll Random random) {
        List<String> members = new ArrayList<>(others);
        Stream.of("\"model\":\"m\"", "\"stream\":true", options)
                .filter(member -> !member.isEmpty())
                .forEach(members::add);
        Collections.shuffle(members, random);
        String body = "{" + String.join(" ,", members) + " }\n";

        ObjectNode expected = ((ObjectNode) JSON.readTree(body)).put("model", "up");
        expected.withObjectProperty("stream_options").put("include_usage", true);
        assertThat(JSON.readTree(patched(body, "up"))).isEqualTo(expected);
    }

    @Property(seed = "3", tries = 1000)
    void aDamagedBodyIsRefusedOrStillJson(@ForAll("members") List<String> members, @ForAll Random random) {
        byte[] body = Stream.concat(
                        Stream.of("\"model\":\"m\",\"stream\":true,\"stream_options\":{\"a\":\"b\"}"), members.stream())
                .collect(Collectors.joining(",", "{", "}"))
                .getBytes(UTF_8);
        body[random.nextInt(body.length)] = (byte) random.nextInt(128);

        try {
            assertThat(JSON.readTree(patched(new String(body, UTF_8), "up"))
                            .path("model")
                            .asString())
                    .isEqualTo("up");
        } catch (CallFailure refusal) {
            assertThat(refusal.kind()).isEqualTo(FailureKind.BAD_REQUEST);
        }
    }

    @Provide
    Arbitrary<List<String>> members() {
        Arbitrary<String> value = Arbitraries.oneOf(
                text().map(BodyPatcherPropertiesTest::quoted),
                Arbitraries.of(
                        "1.50",
                        "-0",
                        "1e400",
                        "123456789012345678901234567890",
                        "null",
                        "true",
                        "[]",
                        "{}",
                        "\"\\u00e9\\/\"",
                        "{\"model\":\"inner\"}",
                        "[{\"type\":{\"url\":[1]},\"data\":\"x\"}]"));
        Arbitrary<String> name = Arbitraries.of(
                "messages",
                "tools",
                "n",
                "max_tokens",
                "conversation",
                "prompt_cache_key",
                "requests",
                "generationConfig",
                "ключ");
        return Combinators.combine(name, value)
                .as((key, json) -> quoted(key) + ":" + json)
                .list()
                .ofMaxSize(4);
    }

    @Provide
    Arbitrary<String> text() {
        return Arbitraries.of("a", "é", "語", "\"", "\\", "\n", "}", "\"model\":")
                .list()
                .ofMaxSize(5)
                .map(parts -> String.join("", parts));
    }

    @Provide
    Arbitrary<String> space() {
        return Arbitraries.of("", " ", "\r\n\t");
    }

    @Provide
    Arbitrary<String> streamOptions() {
        return Arbitraries.of(
                        "null", "{}", "{\"include_usage\":false}", "{\"include_usage\":true}", "{ \"other\" : 1 }")
                .map(json -> "\"stream_options\": " + json)
                .injectNull(0.2)
                .map(member -> requireNonNullElse(member, ""));
    }

    private static String quoted(String text) {
        return JSON.writeValueAsString(text);
    }

    private static String patched(String text, String upstream) {
        byte[] body = text.getBytes(UTF_8);
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        for (ByteBuffer piece :
                BodyPatcher.forProvider(body, RequestScanner.scan(Endpoint.CHAT, body), Dialect.CHAT, upstream)) {
            sent.write(piece.array(), piece.arrayOffset() + piece.position(), piece.remaining());
        }
        return sent.toString(UTF_8);
    }
}
