package io.drover.testing;

import tools.jackson.databind.JsonNode;

/** A key from {@code POST /admin/keys}. */
public record IssuedKey(String id, String secret, RunningDrover drover) {
    public TestClient client() {
        return drover.anonymous().key(secret);
    }

    public String path() {
        return "/admin/keys/" + id;
    }

    /** @param fields written with single quotes */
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
