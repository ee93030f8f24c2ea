package io.drover.config;

import io.drover.provider.Provider;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;

/** Finds the bundle under {@code spring.ssl.bundle} that a setting names. */
public final class TlsBundles {
    private TlsBundles() {}

    /** Finds the bundle of a provider, if it names one. This method blocks. */
    public static @Nullable SslBundle of(Provider provider, SslBundles bundles, ConfigFile file) {
        String name = provider.connection().sslBundle();
        if (name == null) {
            return null;
        }
        return find(
                bundles,
                name,
                problem -> file.error(
                        "drover.providers",
                        "has %s, whose ssl-bundle %s %s".formatted(provider.name(), name, problem)));
    }

    /**
     * Finds a bundle and checks that its files can be read. This method blocks.
     *
     * @param errorFactory creates the error for a problem, which is worded to follow the bundle's name
     */
    public static SslBundle find(SslBundles bundles, String name, Function<String, ConfigException> errorFactory) {
        if (!bundles.getBundleNames().contains(name)) {
            throw errorFactory.apply("is not defined. Define it under spring.ssl.bundle, and restart.");
        }
        try {
            SslBundle bundle = bundles.getBundle(name);
            // Spring reads a bundle's files when they are first asked for.
            bundle.getManagers().getKeyManagerFactory();
            bundle.getManagers().getTrustManagerFactory();
            return bundle;
        } catch (IllegalStateException e) {
            throw errorFactory.apply("cannot be read. Check it under spring.ssl.bundle. " + e.getMessage());
        }
    }
}
