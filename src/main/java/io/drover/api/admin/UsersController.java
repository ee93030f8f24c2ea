package io.drover.api.admin;

import io.drover.access.BudgetService;
import io.drover.access.OwnerTermsResolver;
import io.drover.access.Payer;
import io.drover.access.Principal;
import io.drover.access.UserChangeJson;
import io.drover.access.user.User;
import io.drover.access.user.UserDirectory;
import io.drover.access.user.UserService;
import io.drover.api.JsonBodyReader;
import io.drover.api.Page;
import io.drover.api.QueryParameters;
import io.drover.gateway.body.RequestBodyReader;
import io.drover.store.Database;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Lets administrators list users, disable them and set their budgets. */
@AdminController
@RequestMapping("/admin/users")
class UsersController {

    private static final int MAX_BODY_BYTES = 16 * 1024;

    private final UserDirectory users;
    private final UserService userService;
    private final OwnerTermsResolver owners;
    private final BudgetService budgets;
    private final RequestBodyReader bodyReader;
    private final Database database;

    UsersController(
            UserDirectory users,
            UserService userService,
            OwnerTermsResolver owners,
            BudgetService budgets,
            RequestBodyReader bodyReader,
            Database database) {
        this.users = users;
        this.userService = userService;
        this.owners = owners;
        this.budgets = budgets;
        this.bodyReader = bodyReader;
        this.database = database;
    }

    /** A caller who gives no {@code limit} gets all of the users. */
    @GetMapping
    Mono<Page<UserView>> list(ServerHttpRequest request) {
        QueryParameters query = new QueryParameters(request, "search", "after", "limit");
        String search = query.text("search").orElse("").toLowerCase(Locale.ROOT);
        String after = query.text("after").orElse("").toLowerCase(Locale.ROOT);
        int limit = query.text("limit").isPresent() ? query.limit() : Integer.MAX_VALUE;
        return Mono.fromSupplier(() -> users.all().stream()
                        .filter(user -> user.email().compareTo(after) > 0)
                        .filter(user -> user.addresses().stream().anyMatch(address -> address.contains(search)))
                        .sorted(Comparator.comparing(User::email))
                        .limit(limit + 1L)
                        .toList())
                .subscribeOn(Schedulers.boundedElastic())
                .flatMap(this::viewsOf)
                .map(found -> Page.of(found, limit, UserView::email));
    }

    @PatchMapping("/{email}")
    Mono<UserView> change(@PathVariable String email, Principal principal, ServerHttpRequest request) {
        return bodyReader
                .read(request, MAX_BODY_BYTES, body -> Mono.just(JsonBodyReader.parse(body)))
                .flatMap(json ->
                        database.call(() -> userService.change(email, UserChangeJson.read(json), principal.actor())))
                .flatMap(user -> viewsOf(List.of(user)))
                .map(views -> views.get(0));
    }

    private Mono<List<UserView>> viewsOf(List<User> found) {
        return budgets.refreshSpend(
                        found.stream().map(User::email).map(owners::payerOf).toList())
                .then(Mono.fromSupplier(() -> found.stream().map(this::viewOf).toList())
                        .subscribeOn(Schedulers.boundedElastic()));
    }

    private UserView viewOf(User user) {
        Payer payer = owners.payerOf(user.email());
        return UserView.of(user, users.membershipOf(user), payer.budget(), budgets.spendOf(payer));
    }
}
