package io.drover.gateway.upstream;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import io.drover.config.TlsBundles;
import io.drover.provider.CloudIdentity;
import io.drover.provider.CredentialSettings;
import io.drover.provider.Provider;
import io.drover.provider.credentials.CredentialCache;
import io.drover.provider.credentials.CredentialSource;
import io.drover.provider.credentials.TokenHttpClient;
import io.drover.provider.credentials.aws.AwsCredentialSource;
import io.drover.provider.credentials.entra.EntraTokenSources;
import io.drover.provider.credentials.google.GoogleTokenSource;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.stereotype.Component;

/** Holds the cloud credentials of each provider. A reload keeps those whose settings have not changed. */
@Component
public final class ProviderCredentials {

    /** A fetch is given up after this time, which therefore bounds a call's wait for credentials. */
    private static final Duration FETCH_TIMEOUT = Duration.ofSeconds(10);

    private final SslBundles bundles;

    /** The keys are weak, so that a provider of an earlier configuration stays for as long as a call uses it. */
    private final Cache<Provider, CredentialCache> byProvider =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    private Map<CredentialSettings, CredentialCache> bySettings = Map.of();

    ProviderCredentials(LiveConfig config, SslBundles bundles) {
        this.bundles = bundles;
        config.addListener(this::prepareReload);
    }

    /** Returns null if the provider takes API keys. */
    public @Nullable CredentialCache of(Provider provider) {
        return provider.credentials() == null ? null : requireNonNull(byProvider.getIfPresent(provider));
    }

    private Runnable prepareReload(ConfigSnapshot next) {
        Map<CredentialSettings, CredentialCache> nextBySettings = new HashMap<>();
        Map<Provider, CredentialCache> nextByProvider = new HashMap<>();
        for (Provider provider : next.providers()) {
            CredentialSettings settings = provider.credentials();
            if (settings != null) {
                CredentialCache existing = bySettings.get(settings);
                CredentialCache cache =
                        existing != null ? existing : newCache(settings, TlsBundles.of(provider, bundles, next.file()));
                nextBySettings.put(settings, cache);
                nextByProvider.put(provider, cache);
            }
        }
        return () -> {
            bySettings = nextBySettings;
            byProvider.putAll(nextByProvider);
        };
    }

    /** The libraries compute an expiry from the system's clock, so the cache must read the same one. */
    private static CredentialCache newCache(CredentialSettings settings, @Nullable SslBundle bundle) {
        CloudIdentity identity = settings.identity();
        CredentialSource source = sourceOf(identity, new TokenHttpClient(settings, bundle, FETCH_TIMEOUT));
        return new CredentialCache(settings.provider(), source, identity.secrets(), FETCH_TIMEOUT, Clock.systemUTC());
    }

    private static CredentialSource sourceOf(CloudIdentity identity, TokenHttpClient http) {
        if (identity instanceof CloudIdentity.Aws aws) {
            return new AwsCredentialSource(aws, http);
        }
        if (identity instanceof CloudIdentity.Google google) {
            return new GoogleTokenSource(google, http);
        }
        EntraTokenSources entra = new EntraTokenSources(http);
        if (identity instanceof CloudIdentity.EntraSecret secret) {
            return entra.of(secret);
        }
        return identity instanceof CloudIdentity.EntraWorkload workload
                ? entra.of(workload)
                : entra.of((CloudIdentity.EntraManaged) identity);
    }
}
