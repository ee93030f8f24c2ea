package io.drover.provider.spi;

import io.drover.common.FailureKind;
import java.util.function.Predicate;

/** Says what the errors that pass a test mean. {@link ErrorMatchers} makes the usual tests. */
public record ErrorRule(FailureKind kind, Predicate<ProviderError> matches) {}
