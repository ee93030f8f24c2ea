package io.drover.config;

import jakarta.validation.Validation;
import jakarta.validation.Validator;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;

/** Checks bound {@link Settings} against the constraints that they are annotated with. */
public final class SettingsValidator {
    private static final Validator VALIDATOR = Validation.byDefaultProvider()
            .configure()
            .ignoreXmlConfiguration()
            .messageInterpolator(
                    new ParameterMessageInterpolator(Set.of(), Locale.ENGLISH, context -> Locale.ENGLISH, false))
            .buildValidatorFactory()
            .getValidator();

    private SettingsValidator() {}

    /** Sets the validator up, which is slow. Another thread can do that while the file is read and bound. */
    public static void prepare() {
        VALIDATOR.getConstraintsForClass(Settings.class);
    }

    static void validate(Settings settings, ConfigFile file, FaultCollector faults) {
        faultsOf(Settings.PREFIX, settings).forEach(fault -> faults.reject(file.error(fault)));
    }

    /** Returns the faults of one section, each with its setting's key below {@code sectionKey}. */
    static List<ConfigException> faultsOf(String sectionKey, Record section) {
        return VALIDATOR.validate(section).stream()
                .sorted(Comparator.comparing(violation -> violation.getPropertyPath() + violation.getMessage()))
                .map(violation -> {
                    String path = violation.getPropertyPath().toString().replaceAll("\\.<.*>", "");
                    return new ConfigException(
                            sectionKey + "." + DataObjectPropertyName.toDashedForm(path), violation.getMessage() + ".");
                })
                .toList();
    }
}
