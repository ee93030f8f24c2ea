package io.drover.access;

import io.drover.access.user.AccessToken;
import io.drover.access.user.Identity;
import io.drover.access.user.Membership;
import io.drover.access.user.User;
import io.drover.access.user.UserDirectory;
import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.config.AccessRules;
import io.drover.config.LiveConfig;
import io.drover.config.SignInEntry;
import io.drover.ledger.JumpTolerantClock;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Makes the key that a verified token stands for, anew at each use. The key has the id of its user, so what one token
 * has stored belongs to the next one too.
 */
@Component
final class TokenKeyFactory {

    private final UserDirectory users;
    private final OwnerTermsResolver owners;
    private final LiveConfig config;
    private final JumpTolerantClock clock;

    TokenKeyFactory(UserDirectory users, OwnerTermsResolver owners, LiveConfig config, JumpTolerantClock clock) {
        this.users = users;
        this.owners = owners;
        this.config = config;
        this.clock = clock;
    }

    /** @throws CallFailure if the token or its user is no longer accepted */
    ClientKey keyOf(AccessToken token) {
        if (!clock.latest().isBefore(token.expiresAt())) {
            throw FailureKind.UNAUTHENTICATED.because("The token expired at " + token.expiresAt() + ".");
        }
        Identity identity = token.identity();
        User user = users.findBySubject(identity.issuer(), identity.subject())
                .filter(found -> isConfigured(token))
                .orElseThrow(
                        () -> FailureKind.UNAUTHENTICATED.because("The token is no longer accepted. Get a new one."));
        if (user.overrides().disabled()) {
            throw FailureKind.UNAUTHENTICATED.because("An administrator has disabled the user " + user.email() + ".");
        }
        Membership membership = users.membershipOf(user, identity.groups())
                .orElseThrow(() -> FailureKind.FORBIDDEN.because(
                        "Neither the token's user nor any of its groups is listed as a member."));
        KeyPolicy policy = KeyPolicy.ofOwner(user.email(), user.email(), teamOf(membership), token.expiresAt());
        return owners.bind(new ClientKey(user.id(), token.hash(), policy, null, token));
    }

    private boolean isConfigured(AccessToken token) {
        SignInEntry signIn = config.current().settings().signIn();
        return signIn != null
                && signIn.issuer().equals(token.identity().issuer())
                && (token.audience().equals(signIn.audience())
                        || config.current().mcp().isResourceUrl(token.audience()));
    }

    /** Someone whom only teams list must not escape their limits by using a token. */
    private static @Nullable String teamOf(Membership membership) {
        return membership.mayCallWithoutTeam()
                ? null
                : membership.teams().stream()
                        .min(AccessRules.TEAM_NAME_ORDER)
                        .orElseThrow(() -> FailureKind.FORBIDDEN.because(
                                "The token is a viewer's, and only members may call models."));
    }
}
