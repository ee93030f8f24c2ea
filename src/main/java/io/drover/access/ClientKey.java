package io.drover.access;

import io.drover.conversation.RateLimits;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PatternMatchUtils;

/**
 * Who is calling.
 *
 * @param models patterns, in which {@code *} stands for any text; absent if all are allowed
 */
public record ClientKey(
        String id, String name, boolean admin, @Nullable List<String> models, RateLimits limits) {
    static final ClientKey ADMIN = new ClientKey("admin", "admin", true, null, RateLimits.NONE);

    public boolean allowsModel(String model) {
        return models == null
                || models.stream().anyMatch(pattern -> PatternMatchUtils.simpleMatchIgnoreCase(pattern, model));
    }
}
