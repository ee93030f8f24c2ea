package io.drover.gateway.upstream;

import io.drover.common.CallFailure;
import io.drover.config.ConfigFile;
import io.drover.config.LiveConfig;
import io.drover.provider.credentials.SignableRequest;
import java.util.List;
import java.util.Map;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.http.HttpMethod;

/** Fetches one provider's credentials without starting Drover. It can run in a JVM that has variables of its own. */
final class CredentialProbe {

    static final String RESULT_PREFIX = "Result: ";

    private CredentialProbe() {}

    public static void main(String[] arguments) {
        System.out.println(
                RESULT_PREFIX + fetch(arguments[0], new StandardEnvironment(), new DefaultSslBundleRegistry()));
    }

    /** Returns the headers that a request would get, or the message of the failure. */
    static String fetch(String providerSettings, ConfigurableEnvironment environment, SslBundles bundles) {
        LiveConfig config = new LiveConfig(
                () -> ConfigFile.of("my.yaml", "drover: {providers: [{name: p, " + providerSettings + "}]}"),
                environment);
        try {
            return new ProviderCredentials(config, bundles)
                    .of(config.current().providers().get(0))
                    .get()
                    .block()
                    .headersFor(new SignableRequest(HttpMethod.GET, "http://127.0.0.1/", Map.of(), List.of()))
                    .toString();
        } catch (CallFailure failure) {
            return failure.getMessage();
        }
    }
}
