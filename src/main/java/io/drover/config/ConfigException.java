package io.drover.config;

import java.util.List;
import java.util.stream.Collectors;

/** An error in the configuration. Its message names the file, the setting and the fix, and never contains a secret. */
public final class ConfigException extends RuntimeException {
    private final String setting;
    private final String problem;
    private final int line;
    private final List<ConfigException> parts;

    public ConfigException(String message) {
        this(message, "", message);
    }

    /** @param problem worded to follow the setting's key */
    ConfigException(String setting, String problem) {
        this((setting.isEmpty() ? "The body" : setting) + " " + problem, setting, problem);
    }

    ConfigException(String message, String setting, String problem) {
        this(message, setting, problem, 0, List.of());
    }

    ConfigException(String message, String setting, String problem, int line, List<ConfigException> parts) {
        super(message, null, false, false);
        this.setting = setting;
        this.problem = problem;
        this.line = line;
        this.parts = parts;
    }

    /** Joins faults into one error, with a line of its message for each. Its setting is that of the first. */
    static ConfigException of(List<ConfigException> faults) {
        ConfigException first = faults.get(0);
        String message = faults.stream().map(Throwable::getMessage).collect(Collectors.joining("\n"));
        return faults.size() == 1
                ? first
                : new ConfigException(message, first.setting, first.problem, first.line, faults);
    }

    /** Returns each of the faults that this error reports. */
    public List<ConfigException> faults() {
        return parts.isEmpty() ? List.of(this) : parts;
    }

    String problem() {
        return problem;
    }

    /** Returns the line in the file, or 0 if there is none. */
    int line() {
        return line;
    }

    /** Returns the key of the setting at fault, which is empty if the error is about no single one. */
    public String setting() {
        return setting;
    }

    /** Rewords an error in an entry for the API, where a field has no prefix, is in snake_case, and is removed by a null. */
    ConfigException withinEntry() {
        return new ConfigException(
                fieldOf(setting),
                problem.replace(
                        Settings.EMPTY_LIST_MESSAGE, "is empty, which would allow nothing; make it null to allow all"));
    }

    static String fieldOf(String settingKey) {
        return settingKey.replaceFirst("^[^]]*]\\.?", "").replace('-', '_').replace("write1h", "write_1h");
    }
}
