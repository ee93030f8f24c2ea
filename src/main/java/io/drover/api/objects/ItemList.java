package io.drover.api.objects;

import io.drover.api.QueryParameters;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.dialect.responses.ResponsesItems;
import io.drover.ownership.OwnedId;
import io.drover.responses.StoredObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.springframework.http.server.reactive.ServerHttpRequest;

/** Writes a page of items in the form of OpenAI's lists. */
final class ItemList {
    private static final int DEFAULT_LIMIT = 20;
    private static final int MAX_LIMIT = 100;

    private ItemList() {}

    /** Returns the page that {@code order}, {@code after} and {@code limit} select. The newest item is first by default. */
    static byte[] page(List<byte[]> oldestFirst, ServerHttpRequest request) {
        QueryParameters query = new QueryParameters(request, name -> name.matches("order|after|limit"));
        List<byte[]> items = new ArrayList<>(oldestFirst);
        if (query.oneOf("order", List.of("desc", "asc")).equals("desc")) {
            Collections.reverse(items);
        }
        int from = query.text("after").map(id -> indexOf(id, items) + 1).orElse(0);
        int to = Math.min(
                items.size(), from + query.number("limit", 1, MAX_LIMIT).orElse(DEFAULT_LIMIT));
        return of(items.subList(from, to), to < items.size());
    }

    static byte[] of(List<byte[]> items, boolean hasMore) {
        LazyJsonObject list = new LazyJsonObject(Json.toBytes(Json.object()
                .put("object", "list")
                .put("first_id", items.isEmpty() ? null : ResponsesItems.idOf(items.get(0)))
                .put("last_id", items.isEmpty() ? null : ResponsesItems.idOf(items.get(items.size() - 1)))
                .put("has_more", hasMore)));
        list.setBytes("data", ResponsesItems.join(items));
        return list.toBytes();
    }

    /** Fails with a 404 if no item has this id. Of items with the same id it finds the last, so that paging always ends. */
    static int indexOf(String id, List<byte[]> items) {
        for (int index = items.size() - 1; index >= 0; index--) {
            if (ResponsesItems.idOf(items.get(index)).equals(id)) {
                return index;
            }
        }
        throw StoredObject.notFound(OwnedId.Kind.ITEM, id);
    }
}
