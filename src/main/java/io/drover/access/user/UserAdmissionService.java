package io.drover.access.user;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.store.Database;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Decides which user a verified token belongs to, refuses those who may not come in, and records the rest. A refusal is
 * a {@link CallFailure}. Results may arrive on another thread.
 */
@Component
public final class UserAdmissionService {

    private final UserDirectory users;
    private final Database database;
    private final Clock clock;

    UserAdmissionService(UserDirectory users, Database database, Clock clock) {
        this.users = users;
        this.database = database;
        this.clock = clock;
    }

    /** Admits someone who signs in. Their address and groups replace the recorded ones. */
    public Mono<User> signIn(Identity identity) {
        return database.call(() -> {
            User user = users.change(() -> {
                User found = withAddress(resolve(identity), identity);
                return found.withGroups(identity.groups(), now());
            });
            // A refused user is recorded first, so that losing their groups also ends their keys and sessions.
            requireAccess(user);
            return user;
        });
    }

    /**
     * Admits the holder of an access token. The database is needed only if the token says something new. Access tokens
     * may carry fewer groups than a sign-in, and older ones stay in use after a change, so they neither replace a
     * sign-in's groups nor bring back a former address.
     */
    public Mono<User> acceptToken(Identity identity) {
        return Mono.defer(() -> {
            User seen = afterToken(identity);
            return users.findById(seen.id()).filter(seen::equals).isPresent()
                    ? Mono.just(seen)
                    : database.call(() -> users.change(() -> afterToken(identity)));
        });
    }

    private void requireAccess(User user) {
        if (user.overrides().disabled()) {
            throw FailureKind.FORBIDDEN.because("An administrator has disabled the user " + user.email() + ".");
        }
        if (users.membershipOf(user).isEmpty()) {
            throw notListed(user);
        }
    }

    private User afterToken(Identity identity) {
        User user = resolve(identity);
        if (identity.email() != null && !user.addresses().contains(identity.email())) {
            user = withAddress(user, identity);
        }
        return user.signedInAt() == null ? user.withGroups(identity.groups(), null) : user;
    }

    /** Returns the identity's user, who is not stored yet if they are new. */
    private User resolve(Identity identity) {
        Optional<User> known = users.findBySubject(identity.issuer(), identity.subject());
        if (known.isPresent()) {
            return known.get();
        }
        User newcomer = User.first(identity, now());
        // A stranger leaves no row behind, and so reserves no address.
        if (users.membershipOf(newcomer).isEmpty()) {
            throw notListed(newcomer);
        }
        return users.findByAddress(newcomer.email())
                .map(holder -> takeOver(holder, identity))
                .orElse(newcomer);
    }

    /** A user passes to another subject only by their present address, and only if an admin has unlinked them or has configured another issuer. */
    private static User takeOver(User holder, Identity identity) {
        if (!holder.email().equals(identity.emailOrSubstitute())) {
            throw FailureKind.FORBIDDEN.because("The address " + identity.emailOrSubstitute()
                    + " is a former one of another user's, and stays reserved for them.");
        }
        if (holder.subject() != null && holder.issuer().equals(identity.issuer())) {
            throw FailureKind.FORBIDDEN.because(
                    "The address " + identity.emailOrSubstitute()
                            + " belongs to another account at the identity provider. An administrator can unlink it from that account.");
        }
        return holder.withSubject(identity.issuer(), identity.subject());
    }

    /** A user keeps their address if the new one does not count, or is another user's. */
    private User withAddress(User user, Identity identity) {
        String email = identity.email();
        boolean isFree = email != null
                && users.findByAddress(email)
                        .map(holder -> holder.id().equals(user.id()))
                        .orElse(true);
        return email != null && isFree ? user.withEmail(email) : user;
    }

    private static CallFailure notListed(User user) {
        return FailureKind.FORBIDDEN.because(
                "Neither " + user.email()
                        + " nor any of their groups is listed as an admin, a viewer or a member. Ask an administrator for access.");
    }

    private Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }
}
