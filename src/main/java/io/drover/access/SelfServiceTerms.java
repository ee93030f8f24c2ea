package io.drover.access;

import static java.util.Objects.requireNonNull;

import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import io.drover.config.MemberTerms;
import io.drover.model.Model;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Gives the terms within which a member or a team's admin makes keys. No method blocks. */
@Component
public final class SelfServiceTerms {
    private final OwnerTermsResolver owners;
    private final LiveConfig config;

    SelfServiceTerms(OwnerTermsResolver owners, LiveConfig config) {
        this.owners = owners;
        this.config = config;
    }

    public @Nullable Integer maxKeys() {
        return owners.memberTerms().maxKeys();
    }

    /** Returns the models that at least one of the keys which the principal may make could call. */
    public List<Model> usableModels(Principal principal) {
        ConfigSnapshot snapshot = config.current();
        List<AllowLists> choices = allowListsOf(principal, snapshot);
        return snapshot.models().stream()
                .filter(model -> choices.stream().anyMatch(lists -> lists.allowsAnyDeploymentOf(model)))
                .toList();
    }

    /** Returns whether at least one of the keys which the principal may make could ask for this name. */
    public boolean mayAskFor(Principal principal, String model) {
        return allowListsOf(principal, config.current()).stream().anyMatch(lists -> lists.allowsModel(model));
    }

    private List<AllowLists> allowListsOf(Principal principal, ConfigSnapshot snapshot) {
        if (principal.isAdmin()) {
            return List.of(AllowLists.ALL);
        }
        List<AllowLists> choices = new ArrayList<>();
        for (String team : principal.teams()) {
            choices.add(plainKey(principal, team).allowLists(snapshot.access()));
        }
        if (!principal.needsTeam()) {
            choices.add(plainKey(principal, null).allowLists(snapshot.access()));
        }
        return choices;
    }

    /** Returns the team's limit, or else the member's. Both have the same names for their limits as a key has. */
    JsonNode sharedLimit(Principal person, @Nullable String team, String field) {
        JsonNode ofTeam = team == null
                ? MissingNode.getInstance()
                : KeyPolicyJson.MAPPER.valueToTree(config.current().access().team(team));
        if (ofTeam.hasNonNull(field) || person.administers(team)) {
            return ofTeam.path(field);
        }
        MemberTerms own = new MemberTerms(
                owners.payerOf(requireNonNull(person.email())).budget(),
                owners.memberTerms().models(),
                maxKeys(),
                owners.memberTerms().guardrails(),
                owners.memberTerms().mcp());
        return KeyPolicyJson.MAPPER.valueToTree(own).path(field);
    }

    /** Returns a key of the person's that has no limits of its own. */
    private ClientKey plainKey(Principal person, @Nullable String team) {
        return owners.bind(new ClientKey("", "", KeyPolicy.ofOwner("plain", person.email(), team, null)));
    }
}
