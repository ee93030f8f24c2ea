package io.drover.routing.task;

import io.drover.model.TaskType;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A prompt and its task, read from one line of a JSONL file.
 *
 * @param language used only to group the scores, and empty if the line gives none
 */
record LabelledPrompt(String text, TaskType task, String language) {
    /** @throws IOException with the number of the first invalid line */
    static List<LabelledPrompt> readAll(Path file) throws IOException {
        List<LabelledPrompt> examples = new ArrayList<>();
        // Lines are decoded one by one, because a reader decodes ahead and would report the wrong line.
        try (BufferedReader in =
                Files.newBufferedReader(ReadableFileCheck.requireReadable(file), StandardCharsets.ISO_8859_1)) {
            int number = 0;
            for (String bytes = in.readLine(); bytes != null; bytes = in.readLine()) {
                String location = file + ", line " + ++number + ": ";
                String line = decode(bytes, location);
                if (!line.isBlank()) {
                    examples.add(parse(line, location));
                }
            }
        }
        if (examples.isEmpty()) {
            throw new IOException(file + " holds no examples");
        }
        return examples;
    }

    private static String decode(String bytes, String location) throws IOException {
        try {
            String line = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes.getBytes(StandardCharsets.ISO_8859_1)))
                    .toString();
            // Concatenated files can have a byte order mark on later lines too.
            return line.startsWith("\uFEFF") ? line.substring(1) : line;
        } catch (CharacterCodingException e) {
            throw new IOException(location + "not UTF-8", e);
        }
    }

    private static LabelledPrompt parse(String line, String location) throws IOException {
        JsonNode row;
        try {
            row = JsonMapper.shared().readTree(line);
        } catch (JacksonException e) {
            throw new IOException(location + "not JSON; each line must be one whole object", e);
        }
        if (!row.path("text").isString()) {
            throw new IOException(location + "\"text\" must be a string");
        }
        JsonNode label = row.path("task");
        TaskType task = TaskType.fromLabel(label.isString() ? label.asString() : "")
                .filter(ClassifierWeights.TASKS::contains)
                .orElseThrow(() -> new IOException(location + "\"task\" must be code, summary, qa, math or translation"
                        + (label.isString() ? ", not " + label : "")));
        JsonNode language = row.path("lang");
        return new LabelledPrompt(row.path("text").asString(), task, language.isString() ? language.asString() : "");
    }
}
