package io.drover.testing;

import tools.jackson.databind.JsonNode;

/** A client key that was issued through {@code POST /admin/keys}. */
public record IssuedKey(String id, String secret, RunningDrover drover) {
    public TestClient client() {
        return drover.anonymous().key(secret);
    }

    public String path() {
        return "/admin/keys/" + id;
    }

    /** @param fields the members of a JSON object, with single quotes in place of double ones */
    public ClientResponse patch(String fields) {
        return drover.admin().send("PATCH", path(), "{" + fields + "}");
    }

    public ClientResponse revoke() {
        return drover.admin().send("DELETE", path(), "");
    }

    public JsonNode me() {
        return client().get("/v1/me").json();
    }
}
