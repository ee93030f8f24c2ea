package io.drover.access;

import io.drover.config.EntryKind;
import io.drover.config.Role;
import io.drover.ledger.Actor;
import io.drover.ledger.CallRecord;
import io.drover.ledger.Visibility;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The person or key behind a request to an admin route.
 *
 * @param email the person's address in lower case, or null for a key
 * @param addresses the present address and the former ones, under which the person may still own keys and calls
 * @param teams the names of the teams that the person belongs to, including those in {@code administeredTeams}
 * @param needsTeam whether only teams list the person, so that each key they make must be in one of those
 */
public record Principal(
        Actor actor,
        Role role,
        @Nullable String email,
        Set<String> addresses,
        Set<String> teams,
        Set<String> administeredTeams,
        boolean needsTeam) {

    public boolean isAdmin() {
        return role == Role.ADMIN;
    }

    public boolean seesEverything() {
        return role != Role.MEMBER;
    }

    /** Returns the calls that this principal's reports and searches are limited to. */
    public Visibility visibility() {
        return seesEverything() ? Visibility.ALL : new Visibility(addresses, administeredTeams);
    }

    public boolean seesTeam(String team) {
        return seesEverything() || belongsTo(team);
    }

    public boolean sees(ClientKey key) {
        return seesEverything()
                || is(key.policy().owner())
                || administers(key.policy().team());
    }

    /** Returns whether this principal may read the call's prompt and reply, and the errors that may quote them. */
    public boolean readsContentOf(CallRecord call) {
        return isAdmin() || (role == Role.MEMBER && is(call.attribution().owner()));
    }

    public boolean is(@Nullable String owner) {
        return owner != null && addresses.contains(owner);
    }

    public boolean belongsTo(@Nullable String team) {
        return contains(teams, team);
    }

    public boolean administers(@Nullable String team) {
        return contains(administeredTeams, team);
    }

    private static boolean contains(Set<String> names, @Nullable String team) {
        return team != null && names.stream().anyMatch(name -> EntryKind.isSameName(name, team));
    }
}
