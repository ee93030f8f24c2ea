package io.drover.gateway.upload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.drover.common.CallFailure;
import io.drover.testing.RunningDrover;
import io.drover.testing.TestForm;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.HttpHeaders;

class FormParserTest {

    private static final int MAX_FILE_BYTES = 400_000;
    private static final byte[] DECOY =
            "\r\n--test-bound\r\nContent-Disposition: form-data; name=\"model\"\r\n\r\nx\r\n".getBytes(UTF_8);

    private Spool spool = openSpool();

    @AfterEach
    void closeSpool() {
        spool.close();
    }

    @Test
    void aFormIsWrittenAsItWasReadHoweverItIsSplit() {
        byte[] sent = new TestForm()
                .text("prompt", "Möwen\r\nüber dem Meer")
                .file("image[]", "küste.png", DECOY)
                .file("image[]", "empty.png", new byte[0])
                .text("language", "")
                .part(
                        "Content-Disposition: form-data; name=\"options\"\r\nContent-Type: application/json",
                        "{}".getBytes(UTF_8))
                .text("model", "m")
                .bytes();

        for (int pieceBytes = 1; pieceBytes <= sent.length; pieceBytes++) {
            assertThat(written(parse(sent, pieceBytes)))
                    .as("pieces of %d bytes", pieceBytes)
                    .isEqualTo(sent);
        }
    }

    @Test
    void hyphensAfterTheLastBoundaryAreIgnoredHoweverTheFormIsSplit() {
        byte[] form =
                new TestForm().file("a", "a", "-".repeat(200).getBytes(UTF_8)).bytes();
        byte[] sent = (new String(form, UTF_8).stripTrailing() + "---").getBytes(UTF_8);

        for (int pieceBytes = 1; pieceBytes <= sent.length; pieceBytes++) {
            assertThat(written(parse(sent, pieceBytes)))
                    .as("pieces of %d bytes", pieceBytes)
                    .isEqualTo(form);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8192, 50_001, 1_000_000})
    void filesThatLieAcrossTheDiskAndMemoryCanBeWrittenTwice(int pieceBytes) {
        byte[] sent = new TestForm()
                .file("a", "a.bin", TestForm.noise(MAX_FILE_BYTES))
                .file("b", "b.bin", TestForm.noise(140_000))
                .file("c", "c.bin", TestForm.noise(10))
                .bytes();
        Form form = parse(sent, pieceBytes);

        assertThat(written(form)).isEqualTo(sent).isEqualTo(written(form));
    }

    @Test
    void partsAreReadAsOtherClientsWriteThem() {
        byte[] sent = new TestForm()
                .part(
                        "content-type: text/plain; charset=iso-8859-1\r\ncontent-disposition: form-data; name=prompt",
                        "é".getBytes(ISO_8859_1))
                .part(
                        "Content-Disposition: form-data; name=file; filename=x.wav; filename*=utf-8''%22%C3%A9%0A.wav",
                        DECOY)
                .bytes();
        Form form = parse(sent, 100);

        assertThat(form.text("prompt")).isEqualTo("é");
        assertThat(new String(written(form), UTF_8)).contains("name=\"file\"; filename=\"%22é%0A.wav\"\r\n\r\n");
    }

    static Stream<Arguments> badForms() {
        byte[] whole = new TestForm().file("file", "a.wav", TestForm.noise(500)).bytes();
        TestForm manyParts = new TestForm();
        IntStream.range(0, 201).forEach(index -> manyParts.text("a", ""));
        TestForm manyFiles = new TestForm();
        IntStream.range(0, 4).forEach(index -> manyFiles.file("a", "a", DECOY));
        String text = "a".repeat(1_100_000);
        return Stream.of(
                arguments(400, "first boundary", new byte[0]),
                arguments(400, "first boundary", "{\"model\":\"m\"}".getBytes(UTF_8)),
                arguments(400, "no parts", ("--" + TestForm.BOUNDARY + "--\r\n").getBytes(UTF_8)),
                arguments(400, "end of headers", Arrays.copyOf(whole, 40)),
                arguments(400, "end of body", Arrays.copyOf(whole, 300)),
                arguments(400, "multipart/form-data", Arrays.copyOf(whole, whole.length - 4)),
                arguments(
                        400,
                        "no name",
                        new TestForm().part("Content-Type: text/plain", DECOY).bytes()),
                arguments(400, "at most 3", manyFiles.bytes()),
                arguments(413, "200 parts", manyParts.bytes()),
                arguments(
                        413,
                        "2 KB of headers",
                        new TestForm().text("a".repeat(3000), "").bytes()),
                arguments(413, "2 MB", new TestForm().text("a", text + text).bytes()),
                arguments(
                        413,
                        "2 MB",
                        new TestForm().text("a", text).text("b", text).bytes()),
                arguments(413, "beside its files", new byte[3_200_000]),
                arguments(413, "beside its files", Arrays.copyOf(whole, 3_200_000)),
                arguments(
                        413,
                        "max-file-size",
                        new TestForm()
                                .file("a", "a", new byte[MAX_FILE_BYTES + 1])
                                .bytes()));
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("badForms")
    void aBadFormIsRefusedWithItsCause(int status, String cause, byte[] body) {
        assertThatThrownBy(() -> parse(body, 4096))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        CallFailure.class,
                        failure -> assertThat(failure.kind().status()).isEqualTo(status));
    }

    private static Spool openSpool() {
        return RunningDrover.shared().bean(UploadStorage.class).open("form-parser-test");
    }

    private Form parse(byte[] body, int pieceBytes) {
        HttpHeaders headers = new HttpHeaders();
        headers.set(HttpHeaders.CONTENT_TYPE, TestForm.CONTENT_TYPE);
        spool.close();
        spool = openSpool();
        FormParser parser = new FormParser(headers, spool, 3, MAX_FILE_BYTES);
        for (int start = 0; start < body.length; start += pieceBytes) {
            parser.feed(Arrays.copyOfRange(body, start, Math.min(body.length, start + pieceBytes)));
            spool.flush().block();
        }
        return parser.finish();
    }

    private static byte[] written(Form form) {
        FormBody body = new FormBody(form);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        body.read()
                .doOnNext(
                        block -> bytes.write(block.array(), block.arrayOffset() + block.position(), block.remaining()))
                .blockLast();
        assertThat((long) bytes.size()).isEqualTo(body.length());
        return bytes.toString(ISO_8859_1)
                .replace(body.contentType().split("=", 2)[1], TestForm.BOUNDARY)
                .getBytes(ISO_8859_1);
    }
}
