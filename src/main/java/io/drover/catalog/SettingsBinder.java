package io.drover.catalog;

import static java.util.Objects.requireNonNull;

import jakarta.validation.Validation;
import jakarta.validation.ValidatorFactory;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/** Binds and validates {@link Settings}, and turns whatever goes wrong into a sentence. */
final class SettingsBinder {

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}:]+)(?::-?([^}]*))?}");
    private static final Duration LONGEST_DURATION = Duration.ofDays(36_500);
    private static final DataSize LARGEST_SIZE = DataSize.ofGigabytes(1024);

    private final ConfigFile file;
    private final ConfigurableEnvironment environment;

    SettingsBinder(ConfigFile file, ConfigurableEnvironment environment) {
        this.file = file;
        this.environment = environment;
    }

    /** Flags and variables such as {@code DROVER_DATA_DIR} come before the file, as everywhere in Spring. */
    Settings bind() {
        ConfigurationPropertySource written = requireNonNull(ConfigurationPropertySource.from(file.droverProperties()));
        List<ConfigurationPropertySource> sources = new ArrayList<>();
        ConfigurationPropertySources.from(environment.getPropertySources()).forEach(sources::add);
        sources.add(written);
        Binder binder = new Binder(sources, this::expand, conversions());
        // Kubernetes gives a pod variables such as DROVER_PORT, so only the file's keys must all be known.
        BindHandler strict = new NoUnboundElementsBindHandler(BindHandler.DEFAULT, written::equals);
        try {
            return validated(binder.bindOrCreate(Settings.PREFIX, Bindable.of(Settings.class), strict));
        } catch (BindException e) {
            throw explain(e);
        }
    }

    /** Spring would leave an unset variable as literal text, and send that to a provider as the key. */
    private @Nullable Object expand(@Nullable Object value) {
        if (!(value instanceof CharSequence text)) {
            return value;
        }
        return VARIABLE.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(valueOf(match)))
                .strip();
    }

    private String valueOf(MatchResult variable) {
        String value = environment.getProperty(variable.group(1));
        if (StringUtils.hasText(value)) {
            return value;
        }
        if (variable.group(2) == null) {
            throw new ConfigException(
                    "uses ${%s}, which is not set. Set that environment variable.".formatted(variable.group(1)));
        }
        return variable.group(2);
    }

    private static ConversionService conversions() {
        ApplicationConversionService conversions = new ApplicationConversionService();
        conversions.addConverter(String.class, Duration.class, SettingsBinder::duration);
        conversions.addConverter(Integer.class, Duration.class, number -> duration(number.toString()));
        conversions.addConverter(String.class, DataSize.class, SettingsBinder::size);
        conversions.addConverter(Integer.class, DataSize.class, number -> size(number.toString()));
        conversions.addConverter(String.class, Path.class, Path::of);
        conversions.addConverter(
                Double.class,
                Integer.class,
                number -> BigDecimal.valueOf(number).intValueExact());
        return conversions;
    }

    /** A bare number is refused: Spring would take {@code 120} for milliseconds. */
    private static Duration duration(String text) {
        String compact = StringUtils.trimAllWhitespace(text);
        Assert.isTrue(compact.equals("0") || !compact.matches("[\\d.]*"), "no unit");
        Duration duration = DurationStyle.detectAndParse(compact);
        Assert.isTrue(!duration.isNegative() && duration.compareTo(LONGEST_DURATION) <= 0, "out of range");
        return duration;
    }

    private static DataSize size(String text) {
        DataSize size = DataSize.parse(text.toUpperCase(Locale.ROOT));
        Assert.isTrue(size.toKilobytes() >= 1 && size.compareTo(LARGEST_SIZE) <= 0, "out of range");
        return size;
    }

    private Settings validated(Settings settings) {
        try (ValidatorFactory factory = Validation.byDefaultProvider()
                .configure()
                .messageInterpolator(
                        new ParameterMessageInterpolator(Set.of(), Locale.ENGLISH, context -> Locale.ENGLISH, false))
                .buildValidatorFactory()) {
            factory.getValidator().validate(settings).stream()
                    .min(Comparator.comparing(
                            violation -> violation.getPropertyPath().toString()))
                    .ifPresent(violation -> {
                        String path = violation.getPropertyPath().toString().replaceAll("\\.<.*>", "");
                        throw file.fault(
                                Settings.PREFIX + "." + DataObjectPropertyName.toDashedForm(path),
                                violation.getMessage() + ".");
                    });
        }
        return settings;
    }

    /** Never quotes the value, which may be a secret in the wrong place. */
    private ConfigException explain(BindException failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        if (cause instanceof UnboundConfigurationPropertiesException unbound) {
            return unknownKey(unbound.getUnboundProperties().iterator().next().getName());
        }
        String problem = cause instanceof ConfigException
                ? requireNonNull(cause.getMessage())
                : "must be " + expected(failure.getTarget().getType()) + ".";
        return file.fault(failure.getName().toString(), problem);
    }

    /** Follows {@code name} down the records, to the first part that none of them has. */
    private ConfigException unknownKey(ConfigurationPropertyName name) {
        ResolvableType type = ResolvableType.forClass(Settings.class);
        for (int i = 1; i < name.getNumberOfElements(); i++) {
            boolean list = Collection.class.isAssignableFrom(type.toClass());
            if (list ? !name.isNumericIndex(i) : !type.toClass().isRecord() || name.isNumericIndex(i)) {
                return file.fault(name.chop(i).toString(), "must be " + expected(type) + ".");
            }
            if (list) {
                type = type.asCollection().getGeneric();
                continue;
            }
            Map<String, ResolvableType> known = settingsOf(type.toClass());
            String part = name.getElement(i, ConfigurationPropertyName.Form.UNIFORM);
            String nearest = Spelling.nearest(part, known.keySet(), 1).get(0);
            if (!nearest.replace("-", "").equals(part)) {
                return file.fault(
                        name.chop(i + 1).toString(),
                        "is not a setting. Did you mean %s? The settings here are %s."
                                .formatted(nearest, String.join(", ", known.keySet())));
            }
            type = requireNonNull(known.get(nearest));
        }
        return file.fault(name.toString(), "must be " + expected(type) + ", and be given once.");
    }

    private static Map<String, ResolvableType> settingsOf(Class<?> section) {
        Map<String, ResolvableType> settings = new LinkedHashMap<>();
        for (RecordComponent component : section.getRecordComponents()) {
            String key =
                    DataObjectPropertyName.toDashedForm(component.getName()).replace("1h", "-1h");
            settings.put(key, ResolvableType.forType(component.getGenericType()));
        }
        return settings;
    }

    private static String expected(ResolvableType type) {
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
        if (raw.isEnum()) {
            return Arrays.stream(raw.getEnumConstants())
                    .map(constant ->
                            constant.toString().toLowerCase(Locale.ROOT).replace('_', '-'))
                    .collect(Collectors.joining(", ", "one of ", ""));
        }
        if (raw.isRecord()) {
            return "a section with the settings "
                    + String.join(", ", settingsOf(raw).keySet());
        }
        if (Collection.class.isAssignableFrom(raw)) {
            return "a list, each entry starting with a dash and being "
                    + expected(type.asCollection().getGeneric());
        }
        return switch (raw.getSimpleName()) {
            case "Duration" -> "a whole number with a unit, such as 500ms, 30s, 5m or 90d";
            case "DataSize" -> "a size of 1KB or more, with its unit, such as 32MB";
            case "Integer", "Long" -> "a whole number, with no separators";
            case "Double", "BigDecimal" -> "a number such as 0.25, with a point and no unit";
            case "Boolean" -> "true or false";
            case "Map" -> "a section of names and values";
            default -> "a single piece of text";
        };
    }
}
