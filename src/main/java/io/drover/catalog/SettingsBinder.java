package io.drover.catalog;

import static java.util.Objects.requireNonNull;

import jakarta.validation.Validation;
import jakarta.validation.ValidatorFactory;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/** Binds and validates {@link Settings}, and turns whatever goes wrong into a sentence. */
final class SettingsBinder {

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}:]+)(?::-?([^}]*))?}");
    private static final Pattern BARE_VARIABLE = Pattern.compile("\\$[A-Z][A-Z0-9_]*");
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
        SettingsShape.check(file);
        ConfigurationPropertySource written =
                requireNonNull(ConfigurationPropertySource.from(file.droverProperties(this::expandsToNothing)));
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
        if (BARE_VARIABLE.matcher(text).matches()) {
            throw new ConfigException("looks like a variable without its braces. Write it as ${NAME}.");
        }
        return VARIABLE.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(valueOf(match)))
                .strip();
    }

    private String valueOf(MatchResult variable) {
        String otherwise = variable.group(2);
        if (otherwise != null && otherwise.contains("${")) {
            throw new ConfigException("has one variable inside another. A default must be plain text.");
        }
        String value = environment.getProperty(variable.group(1));
        if (StringUtils.hasText(value)) {
            return value;
        }
        // In a shell and in Compose, ${NAME:?message} says that the variable is required.
        if (otherwise == null || variable.group().startsWith("${" + variable.group(1) + ":?")) {
            throw new ConfigException(
                    "uses ${%s}, which is not set. Set that environment variable.".formatted(variable.group(1)));
        }
        return otherwise;
    }

    /** {@code ${NAME:}} with no such variable is a blank setting. */
    private boolean expandsToNothing(String value) {
        Matcher variable = VARIABLE.matcher(value.strip());
        return variable.matches()
                && "".equals(variable.group(2))
                && valueOf(variable).isEmpty();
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
            return file.fault(
                    unbound.getUnboundProperties().iterator().next().getName().toString(),
                    "must be given once, in one spelling, and with no gap in a list.");
        }
        String problem = cause instanceof ConfigException
                ? requireNonNull(cause.getMessage())
                : "must be " + SettingsShape.expected(failure.getTarget().getType()) + ".";
        return file.fault(failure.getName().toString(), problem);
    }
}
