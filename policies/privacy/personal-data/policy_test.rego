package agy.policies["personal-data_test"]

import data.agy.policies["personal-data"] as policy

test_a_list_needs_enough_entries if {
	list := {"path": "a.md", "line": 1, "kind": "contacts", "emails": 4}
	count(policy.findings) == 0 with input as {"personal_data": [list]}

	some finding in policy.findings with input as {"personal_data": [object.union(list, {"phones": 1})]}
	contains(finding.message, "(4 emails and 1 phone number)")
}

test_one_card_is_enough if {
	card := {"path": "a.md", "line": 1, "kind": "card", "issuer": "Visa"}
	count(policy.findings) == 1 with input as {"personal_data": [card]}
}
