package io.drover.provider;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who Drover is to a cloud. This is validated data, so that reading a configuration loads no cloud's library. */
public sealed interface CloudIdentity {

    /** Returns the values that must never be shown. */
    List<String> secrets();

    /**
     * @param accessKey null for AWS's default chain
     * @param roleArn a role to assume with the access key, or with the credentials of the default chain
     */
    record Aws(
            String region,
            @Nullable AccessKey accessKey,
            @Nullable String roleArn) implements CloudIdentity {

        @Override
        public List<String> secrets() {
            return accessKey == null ? List.of() : present(accessKey.secret(), accessKey.sessionToken());
        }
    }

    record AccessKey(String id, String secret, @Nullable String sessionToken) {

        @Override
        public String toString() {
            return id;
        }
    }

    /**
     * @param json the text of a credentials file, or null for Google's default credentials
     * @param quotaProject replaces the quota project that the credentials name
     */
    record Google(@Nullable String json, @Nullable String quotaProject) implements CloudIdentity {

        @Override
        public List<String> secrets() {
            return present(json);
        }

        @Override
        public String toString() {
            return json == null ? "Google's default credentials" : "a Google credentials file";
        }
    }

    /** @param authority the URL of the authority's host, followed by the tenant */
    record EntraApplication(String authority, String clientId, String scope) {}

    record EntraSecret(EntraApplication application, String secret) implements CloudIdentity {

        @Override
        public List<String> secrets() {
            return List.of(secret);
        }

        @Override
        public String toString() {
            return application.toString();
        }
    }

    /** @param tokenFile the file in which Kubernetes keeps the pod's token */
    record EntraWorkload(EntraApplication application, Path tokenFile) implements CloudIdentity {

        @Override
        public List<String> secrets() {
            return List.of();
        }
    }

    /** @param clientId null for the identity that the system assigned */
    record EntraManaged(@Nullable String clientId, String scope) implements CloudIdentity {

        @Override
        public List<String> secrets() {
            return List.of();
        }
    }

    private static List<String> present(@Nullable String... values) {
        return Stream.of(values).filter(Objects::nonNull).toList();
    }
}
