package io.drover.provider.credentials.google;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.auth.http.HttpTransportFactory;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.GoogleCredentials;
import io.drover.provider.CloudIdentity;
import io.drover.provider.credentials.BearerToken;
import io.drover.provider.credentials.Credential;
import io.drover.provider.credentials.CredentialSource;
import io.drover.provider.credentials.TokenHttpClient;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** Gets access tokens with a credentials file of any of Google's kinds, or with Google's default credentials. */
public final class GoogleTokenSource implements CredentialSource {

    private static final String SCOPE = "https://www.googleapis.com/auth/cloud-platform";

    private final CloudIdentity.Google identity;
    private final TokenHttpClient http;

    public GoogleTokenSource(CloudIdentity.Google identity, TokenHttpClient http) {
        this.identity = identity;
        this.http = http;
    }

    /** Returns whether the text is a whole credentials file. This makes no request. */
    public static boolean isCredentialsFile(String json) {
        try {
            GoogleCredentials.fromStream(streamOf(json));
            return true;
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }

    @Override
    public Credential fetch() throws IOException {
        HttpTransportFactory transport = () -> new HttpTransportAdapter(http);
        String json = identity.json();
        GoogleCredentials credentials = json == null
                ? GoogleCredentials.getApplicationDefault(transport)
                : GoogleCredentials.fromStream(streamOf(json), transport);
        // The library's retries would keep a call from failing over.
        AccessToken token = credentials
                .createScoped(SCOPE)
                .createWithCustomRetryStrategy(false)
                .refreshAccessToken();
        String quotaProject =
                identity.quotaProject() == null ? credentials.getQuotaProjectId() : identity.quotaProject();
        return new BearerToken(
                token.getTokenValue(),
                token.getExpirationTime() == null
                        ? null
                        : token.getExpirationTime().toInstant(),
                quotaProject == null ? Map.of() : Map.of("x-goog-user-project", quotaProject));
    }

    private static InputStream streamOf(String json) {
        return new ByteArrayInputStream(json.getBytes(UTF_8));
    }
}
