//! The commands of Redis Cluster. A standalone server knows them and refuses them all; a lab's node has a mode that runs them.

use super::prelude::*;

const CHANGE: u32 = ADMIN | STALE | NO_ASYNC_LOADING;
const LOOK: u32 = LOADING | STALE;
const VARIES: &str = "nondeterministic_output";

const fn in_cluster(name: &'static str, arity: i32, flags: u32) -> Command {
    Command::new(name, arity, serve).flags(flags)
}

fn serve(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let served = cx.mode.clone().and_then(|mode| mode.serve(cx, args, out));
    served.unwrap_or(Err(Error::new("ERR This instance has cluster support disabled")))
}

pub const ROWS: &[Command] = &[
    Command::container("cluster")
        .doc("3.0.0", "That of the subcommand", "Look at a cluster, or change it.")
        .subcommands(SUBCOMMANDS),
    in_cluster("asking", 1, FAST).acl(acl::CONNECTION).doc(
        "3.0.0",
        "O(1)",
        "Let the next command use a slot that is still moving to this node.",
    ),
    in_cluster("readonly", 1, LOOK | FAST).acl(acl::CONNECTION).doc(
        "3.0.0",
        "O(1)",
        "Let this connection read from a cluster's replica.",
    ),
    in_cluster("readwrite", 1, LOOK | FAST).acl(acl::CONNECTION).doc("3.0.0", "O(1)", "Undo READONLY."),
];

/// Redis files this one with the server's commands.
pub const SERVER_ROWS: &[Command] = &[in_cluster("trimslots", -5, WRITE)
    .acl(acl::DANGEROUS | acl::KEYSPACE)
    .syntax("RANGES numranges:int <startslot:int endslot:int>...")
    .doc("8.4.0", "O(N) for N keys", "Delete the keys of slots that this node no longer serves.")];

const SUBCOMMANDS: &[Command] = &[
    in_cluster("cluster|addslots", -3, CHANGE).syntax("slot:int...").doc(
        "3.0.0",
        "O(N) for N slots",
        "Give this node slots to serve.",
    ),
    in_cluster("cluster|addslotsrange", -4, CHANGE).syntax("<start-slot:int end-slot:int>...").doc(
        "7.0.0",
        "O(N) for N slots",
        "Give this node ranges of slots to serve.",
    ),
    in_cluster("cluster|bumpepoch", 2, CHANGE).tips(VARIES).doc(
        "3.0.0",
        "O(1)",
        "Raise this node's epoch without asking the others.",
    ),
    in_cluster("cluster|count-failure-reports", 3, ADMIN | LOOK).tips(VARIES).syntax("node-id").doc(
        "3.0.0",
        "O(N) for N reports",
        "Count the nodes that believe a node is down.",
    ),
    in_cluster("cluster|countkeysinslot", 3, STALE).syntax("slot:int").doc(
        "3.0.0",
        "O(1)",
        "Count this node's keys in a slot.",
    ),
    in_cluster("cluster|delslots", -3, CHANGE).syntax("slot:int...").doc(
        "3.0.0",
        "O(N) for N slots",
        "Forget who serves these slots.",
    ),
    in_cluster("cluster|delslotsrange", -4, CHANGE).syntax("<start-slot:int end-slot:int>...").doc(
        "7.0.0",
        "O(N) for N slots",
        "Forget who serves these ranges of slots.",
    ),
    in_cluster("cluster|failover", -2, CHANGE).syntax("[FORCE|TAKEOVER]").doc(
        "3.0.0",
        "O(1)",
        "Make this replica take over from its primary.",
    ),
    in_cluster("cluster|flushslots", 2, CHANGE).doc("3.0.0", "O(1)", "Make this empty node give up all its slots."),
    in_cluster("cluster|forget", 3, CHANGE).syntax("node-id").doc(
        "3.0.0",
        "O(1)",
        "Drop a node from those that this one knows.",
    ),
    in_cluster("cluster|getkeysinslot", 4, STALE).tips(VARIES).syntax("slot:int count:int").doc(
        "3.0.0",
        "O(N) for N keys",
        "List this node's keys in a slot.",
    ),
    in_cluster("cluster|help", 2, LOOK).doc("5.0.0", "O(1)", "List the subcommands."),
    in_cluster("cluster|info", 2, LOOK).tips(VARIES).doc(
        "3.0.0",
        "O(1)",
        "Get the state of the cluster as this node sees it.",
    ),
    in_cluster("cluster|keyslot", 3, LOOK).syntax("key").doc(
        "3.0.0",
        "O(N) for N bytes",
        "Get the slot that a key belongs to.",
    ),
    in_cluster("cluster|links", 2, LOOK).tips(VARIES).doc(
        "7.0.0",
        "O(N) for N nodes",
        "List the connections to and from other nodes.",
    ),
    in_cluster("cluster|meet", -4, CHANGE).syntax("ip port:int [cluster-bus-port:int]").doc(
        "3.0.0",
        "O(1)",
        "Introduce this node to another.",
    ),
    in_cluster("cluster|migration", -4, CHANGE)
        .syntax("<IMPORT <start-slot:int end-slot:int>...|CANCEL <ID task-id|ALL>|STATUS <[ID task-id]|[ALL]>>")
        .doc("8.4.0", "O(N) for N slots", "Begin, cancel or follow a move of whole slots to this node."),
    in_cluster("cluster|myid", 2, LOOK).doc("3.0.0", "O(1)", "Get this node's id."),
    in_cluster("cluster|myshardid", 2, LOOK).tips(VARIES).doc("7.2.0", "O(1)", "Get the id of this node's shard."),
    in_cluster("cluster|nodes", 2, LOOK).tips(VARIES).doc(
        "3.0.0",
        "O(N) for N nodes",
        "List the nodes, with their roles and slots.",
    ),
    in_cluster("cluster|replicas", 3, ADMIN | LOOK).tips(VARIES).syntax("node-id").doc(
        "5.0.0",
        "O(N) for N replicas",
        "List a primary's replicas.",
    ),
    in_cluster("cluster|replicate", 3, CHANGE).syntax("node-id").doc(
        "3.0.0",
        "O(1)",
        "Make this node a replica of another.",
    ),
    in_cluster("cluster|reset", -2, ADMIN | NOSCRIPT | STALE).syntax("[HARD|SOFT]").doc(
        "3.0.0",
        "O(N) for N nodes",
        "Make this node forget the cluster.",
    ),
    in_cluster("cluster|saveconfig", 2, CHANGE).doc(
        "3.0.0",
        "O(1)",
        "Write what this node knows of the cluster to disk.",
    ),
    in_cluster("cluster|set-config-epoch", 3, CHANGE).syntax("config-epoch:int").doc(
        "3.0.0",
        "O(1)",
        "Give a new node its epoch.",
    ),
    in_cluster("cluster|setslot", -4, CHANGE)
        .syntax("slot:int <IMPORTING node-id|MIGRATING node-id|NODE node-id|STABLE>")
        .doc("3.0.0", "O(1)", "Mark a slot as moving, or say who serves it."),
    in_cluster("cluster|shards", 2, LOOK).tips(VARIES).doc(
        "7.0.0",
        "O(N) for N nodes",
        "List the shards, with their slots and nodes.",
    ),
    in_cluster("cluster|slaves", 3, ADMIN | LOOK)
        .tips(VARIES)
        .syntax("node-id")
        .replaced("5.0.0", "CLUSTER REPLICAS")
        .doc("3.0.0", "O(N) for N replicas", "List a primary's replicas."),
    in_cluster("cluster|slot-stats", -4, LOOK)
        .tips("nondeterministic_output request_policy:all_shards")
        .syntax("<SLOTSRANGE start-slot:int end-slot:int|ORDERBY metric [LIMIT limit:int] [ASC|DESC]>")
        .doc("8.2.0", "O(N) for N slots", "Get the keys and the load of each slot."),
    in_cluster("cluster|slots", 2, LOOK).tips(VARIES).replaced("7.0.0", "CLUSTER SHARDS").doc(
        "3.0.0",
        "O(N) for N ranges",
        "List the ranges of slots, and who serves each.",
    ),
    in_cluster("cluster|syncslots", -3, CHANGE)
        .tips(VARIES)
        .syntax(
            "<SYNC task-id <start-slot:int end-slot:int>...|RDBCHANNEL task-id\
                 |SNAPSHOT-EOF|STREAM-EOF|ACK state offset:int|FAIL error|CONF option... value...>",
        )
        .doc("8.4.0", "O(1)", "Carry a move of slots between two nodes."),
];
