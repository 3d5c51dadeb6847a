"""Rules about turning folders into Members."""

from krmfn.core.findings import Rule, warning_rule

NOT_ONE_NAMESPACE = Rule(
    "not-one-namespace",
    "A folder becomes a Member only if it makes exactly one Namespace.",
    "give each namespace a folder of its own, with its Namespace in it",
)
FOLDER_ENCRYPTED = Rule(
    "folder-encrypted",
    "krmfn decrypts nothing, so it can neither compare an encrypted object nor deploy it. A file "
    "that Git encrypts by its path would be committed in the clear if it moved.",
    "move the file to a folder that is deployed apart from the namespace's",
)
FOLDER_IN_USE = Rule(
    "folder-in-use",
    "Something else reads the folder in a way that would not survive its conversion, and what a "
    "deployer no longer finds, it prunes.",
    "let it read the folder as a whole, as a kustomization or as plain manifests",
)
FOLDER_NOT_DEPLOYED = Rule(
    "folder-not-deployed",
    "Most folders beside this one are named by a deployer or a kustomization, and it is not. As a "
    "Member it would be built, which could bring back a namespace that was retired.",
    "remove the folder, or have it deployed like the others",
)
MEMBER_NAME_TAKEN = Rule(
    "member-name-taken",
    "A conversion overwrites nothing, and a namespace belongs to one member in each cluster.",
    "remove or rename one of the two",
)
DEPLOYER_MUST_CHANGE = warning_rule(
    "deployer-must-change",
    "The manifests have left the folders from which they were deployed. Whatever read them there "
    "now deploys nothing, and if it prunes, it deletes the namespaces.",
    "have what deploys the old folders deploy the output of `krmfn build`, or use --keep-paths",
)
CODE_OWNERS_LEFT_BEHIND = warning_rule(
    "code-owners-left-behind",
    "CODEOWNERS goes by path, so its entries do not follow manifests into members/.",
    "give the folders in members/ their owners in CODEOWNERS",
)
LABEL_REPLACED = warning_rule(
    "label-replaced",
    "krmfn marks what a template makes as its own. A tool that finds its objects by that label, "
    "as Helm does, no longer takes them for its own.",
    "check that nothing selects these objects by the old value",
)
