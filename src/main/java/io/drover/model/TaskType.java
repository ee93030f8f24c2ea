package io.drover.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The kind of work that a prompt asks for, by which {@code model: auto} chooses a model. */
public enum TaskType {
    CODE,
    SUMMARY,
    QA,
    MATH,
    TRANSLATION,
    /** Any prompt that contains media. */
    MULTIMODAL;

    /** Finds a task type by its label, in any letter case. */
    public static Optional<TaskType> fromLabel(String label) {
        return Stream.of(values())
                .filter(task -> task.name().equalsIgnoreCase(label.strip()))
                .findFirst();
    }

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
