package io.drover.io.drover.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What a prompt asks for, as far as the choice of a model goes. */
public enum TaskType {
    CODE,
    SUMMARY,
    QA,
    MATH,
    TRANSLATION,
    /** Whatever has media in it. */
    MULTIMODAL;

    /** In any letter case. */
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
