package io.drover.provider.credentials.entra;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.microsoft.aad.msal4j.ClientCredentialFactory;
import com.microsoft.aad.msal4j.ClientCredentialParameters;
import com.microsoft.aad.msal4j.ConfidentialClientApplication;
import com.microsoft.aad.msal4j.HttpRequest;
import com.microsoft.aad.msal4j.HttpResponse;
import com.microsoft.aad.msal4j.IAuthenticationResult;
import com.microsoft.aad.msal4j.IClientCredential;
import com.microsoft.aad.msal4j.IHttpResponse;
import com.microsoft.aad.msal4j.ManagedIdentityApplication;
import com.microsoft.aad.msal4j.ManagedIdentityId;
import com.microsoft.aad.msal4j.ManagedIdentityParameters;
import io.drover.provider.CloudIdentity;
import io.drover.provider.credentials.BearerToken;
import io.drover.provider.credentials.Credential;
import io.drover.provider.credentials.CredentialSource;
import io.drover.provider.credentials.TokenFiles;
import io.drover.provider.credentials.TokenHttpClient;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/** Makes a source of access tokens for each kind of Entra identity. */
public final class EntraTokenSources {

    private final TokenHttpClient http;

    public EntraTokenSources(TokenHttpClient http) {
        this.http = http;
    }

    public CredentialSource of(CloudIdentity.EntraSecret identity) {
        return () -> fetch(identity.application(), ClientCredentialFactory.createFromSecret(identity.secret()));
    }

    public CredentialSource of(CloudIdentity.EntraWorkload identity) {
        return () -> fetch(
                identity.application(),
                ClientCredentialFactory.createFromClientAssertion(TokenFiles.read(identity.tokenFile())));
    }

    public CredentialSource of(CloudIdentity.EntraManaged identity) {
        return () -> await(ManagedIdentityApplication.builder(
                        identity.clientId() == null
                                ? ManagedIdentityId.systemAssigned()
                                : ManagedIdentityId.userAssignedClientId(identity.clientId()))
                .httpClient(this::send)
                .disableInternalRetries()
                .build()
                .acquireTokenForManagedIdentity(
                        ManagedIdentityParameters.builder(identity.scope().replaceFirst("/\\.default$", ""))
                                .forceRefresh(true)
                                .build()));
    }

    /** Discovery is off, because it would ask the public cloud about an authority that the operator has named. */
    private Credential fetch(CloudIdentity.EntraApplication application, IClientCredential proof)
            throws IOException, InterruptedException {
        return await(ConfidentialClientApplication.builder(application.clientId(), proof)
                .authority(application.authority())
                .validateAuthority(false)
                .instanceDiscovery(false)
                .httpClient(this::send)
                .disableInternalRetries()
                .build()
                .acquireToken(ClientCredentialParameters.builder(Set.of(application.scope()))
                        .build()));
    }

    private static Credential await(Future<IAuthenticationResult> pending) throws IOException, InterruptedException {
        try {
            IAuthenticationResult result = pending.get();
            return new BearerToken(result.accessToken(), result.expiresOnDate().toInstant(), Map.of());
        } catch (ExecutionException e) {
            throw new IOException("Entra gave no token", e);
        }
    }

    private IHttpResponse send(HttpRequest request) throws IOException {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        // The library lists some headers with no value, and leaves the type of a form to its own client.
        requireNonNullElse(request.headers(), Map.<String, String>of())
                .forEach((name, value) -> headers.compute(name, (key, old) -> value));
        if (request.body() != null) {
            headers.putIfAbsent(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_FORM_URLENCODED_VALUE);
        }
        TokenHttpClient.Response response = http.send(
                request.httpMethod().name(),
                request.url().toString(),
                headers,
                requireNonNullElse(request.body(), "").getBytes(UTF_8));
        HttpResponse adapted =
                new HttpResponse().statusCode(response.status()).body(new String(response.body(), UTF_8));
        response.headers().forEach(adapted.headers()::put);
        return adapted;
    }
}
