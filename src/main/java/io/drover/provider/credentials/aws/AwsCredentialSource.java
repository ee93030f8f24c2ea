package io.drover.provider.credentials.aws;

import io.drover.provider.CloudIdentity;
import io.drover.provider.credentials.Credential;
import io.drover.provider.credentials.CredentialSource;
import io.drover.provider.credentials.TokenFiles;
import io.drover.provider.credentials.TokenHttpClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.springframework.util.StringUtils;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;
import software.amazon.awssdk.utils.SdkAutoCloseable;
import software.amazon.awssdk.utils.SystemSetting;

/** Gets AWS credentials from the configuration or from the default chain, and then assumes the configured role. */
public final class AwsCredentialSource implements CredentialSource {

    /** A profile with none of these holds only settings such as the region. */
    private static final List<String> PROFILE_CREDENTIALS =
            List.of("aws_access_key_id", "role_arn", "credential_process", "sso_account_id", "login_session");

    private final CloudIdentity.Aws identity;
    private final TokenHttpClient http;

    public AwsCredentialSource(CloudIdentity.Aws identity, TokenHttpClient http) {
        this.identity = identity;
        this.http = http;
    }

    @Override
    public Credential fetch() throws IOException {
        CloudIdentity.AccessKey key = identity.accessKey();
        AwsCredentials base = key == null ? fromDefaultChain() : credentialsOf(key);
        String role = identity.roleArn();
        return new AwsSigner(role == null ? base : assumeRole(role, base), identity.region(), Clock.systemUTC());
    }

    /**
     * Uses the first source that is set up, in the SDK's order. The SDK's own chain also moves on from a source that
     * fails, so a pod with a broken role would silently get the role of its node.
     */
    private AwsCredentials fromDefaultChain() throws IOException {
        if (isSet(SdkSystemSetting.AWS_ACCESS_KEY_ID) || isSet(SdkSystemSetting.AWS_SECRET_ACCESS_KEY)) {
            return resolve(AwsCredentialsProviderChain.of(
                    SystemPropertyCredentialsProvider.create(), EnvironmentVariableCredentialsProvider.create()));
        }
        if (isSet(SdkSystemSetting.AWS_WEB_IDENTITY_TOKEN_FILE) || isSet(SdkSystemSetting.AWS_ROLE_ARN)) {
            return assumeRoleWithWebIdentity();
        }
        if (isSet(ProfileFileSystemSetting.AWS_PROFILE) || defaultProfileHasCredentials()) {
            return resolve(ProfileCredentialsProvider.create());
        }
        if (isSet(SdkSystemSetting.AWS_CONTAINER_CREDENTIALS_FULL_URI)
                || isSet(SdkSystemSetting.AWS_CONTAINER_CREDENTIALS_RELATIVE_URI)) {
            return resolve(ContainerCredentialsProvider.builder().build());
        }
        try {
            return resolve(InstanceProfileCredentialsProvider.builder().build());
        } catch (SdkClientException e) {
            throw new IOException(
                    "AWS's default chain found no access key, web identity, profile or container role, and no instance role",
                    e);
        }
    }

    private AwsCredentials assumeRoleWithWebIdentity() throws IOException {
        String role = SdkSystemSetting.AWS_ROLE_ARN.getStringValueOrThrow();
        String token = TokenFiles.read(Path.of(SdkSystemSetting.AWS_WEB_IDENTITY_TOKEN_FILE.getStringValueOrThrow()));
        try (StsClient sts = sts(AnonymousCredentialsProvider.create())) {
            return credentialsOf(sts.assumeRoleWithWebIdentity(request ->
                            request.roleArn(role).roleSessionName(sessionName()).webIdentityToken(token))
                    .credentials());
        }
    }

    private AwsCredentials assumeRole(String role, AwsCredentials base) {
        try (StsClient sts = sts(StaticCredentialsProvider.create(base))) {
            return credentialsOf(sts.assumeRole(request -> request.roleArn(role).roleSessionName(sessionName()))
                    .credentials());
        }
    }

    private StsClient sts(AwsCredentialsProvider credentials) {
        return StsClient.builder()
                .region(Region.of(identity.region()))
                .credentialsProvider(credentials)
                .httpClient(new SdkHttpClientAdapter(http))
                .build();
    }

    private static boolean defaultProfileHasCredentials() {
        return ProfileFile.defaultProfileFile()
                .profile("default")
                .filter(profile -> PROFILE_CREDENTIALS.stream().anyMatch(profile.properties()::containsKey))
                .isPresent();
    }

    private static AwsCredentials resolve(AwsCredentialsProvider provider) {
        try {
            return provider.resolveCredentials();
        } finally {
            if (provider instanceof SdkAutoCloseable closeable) {
                closeable.close();
            }
        }
    }

    private static AwsCredentials credentialsOf(CloudIdentity.AccessKey key) {
        return key.sessionToken() == null
                ? AwsBasicCredentials.create(key.id(), key.secret())
                : AwsSessionCredentials.create(key.id(), key.secret(), key.sessionToken());
    }

    private static AwsCredentials credentialsOf(Credentials issued) {
        return AwsSessionCredentials.builder()
                .accessKeyId(issued.accessKeyId())
                .secretAccessKey(issued.secretAccessKey())
                .sessionToken(issued.sessionToken())
                .expirationTime(issued.expiration())
                .build();
    }

    private static String sessionName() {
        return SdkSystemSetting.AWS_ROLE_SESSION_NAME.getStringValue().orElse("drover");
    }

    private static boolean isSet(SystemSetting setting) {
        return setting.getNonDefaultStringValue().filter(StringUtils::hasText).isPresent();
    }
}
