// Generated from the OpenAPI document by `make console-types`. Do not edit.

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** Accepted */
        Accepted: {
            /** Chat */
            chat: string;
        };
        /** AddressLeft */
        AddressLeft: {
            /**
             * Visitor
             * @description The token of an earlier `accepted` event.
             */
            visitor?: string | null;
            /**
             * Identity
             * @description A JWT that the site signed.
             */
            identity?: string | null;
            /**
             * Language
             * @description Theirs, such as es-MX, for Toolroll's own notices.
             */
            language?: string | null;
            /** Email */
            email: string;
        };
        /** Agent */
        Agent: {
            /** Name */
            name: string;
            /** Id */
            id: string;
            /**
             * Owner
             * @description The project that the record belongs to.
             */
            owner: string;
            /** Revision */
            revision: number;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Via
             * @description How another project's record came to be here.
             */
            via?: ("share" | "install") | null;
            /** Model */
            model?: string;
            /**
             * Instructions
             * @default
             */
            instructions: string;
            /**
             * Guide
             * @description For people. No model reads it.
             */
            guide?: string | null;
            /**
             * Description
             * @description For the router, when it picks an agent.
             */
            description?: string | null;
            /**
             * Suggestions
             * @default []
             */
            suggestions: string[];
            /**
             * Tools
             * @default []
             */
            tools: (components["schemas"]["WebSearch"] | components["schemas"]["FileSearch"] | components["schemas"]["Table"] | components["schemas"]["CodeInterpreter"] | components["schemas"]["ImageGeneration"] | components["schemas"]["Mcp"] | components["schemas"]["Http"] | components["schemas"]["Plugin"] | components["schemas"]["Vps"])[];
            /**
             * Status
             * @default ready
             * @enum {string}
             */
            status: "preparing" | "ready";
            /**
             * Steps
             * @default []
             */
            steps: components["schemas"]["Step"][];
            /**
             * @default {
             *       "suggestions": []
             *     }
             */
            generated: components["schemas"]["Generated"];
            /**
             * Readings
             * @default []
             */
            readings: components["schemas"]["Reading"][];
            /**
             * Has Image
             * @default false
             */
            has_image: boolean;
        };
        /** AgentChange */
        AgentChange: {
            /** Name */
            name?: string | null;
            /** Model */
            model?: string | null;
            /** Instructions */
            instructions?: string | null;
            /**
             * Guide
             * @description For people. No model reads it.
             */
            guide?: string | null;
            /**
             * Description
             * @description For the router, when it picks an agent.
             */
            description?: string | null;
            /** Suggestions */
            suggestions?: string[] | null;
            /** Tools */
            tools?: (components["schemas"]["WebSearch"] | components["schemas"]["FileSearch"] | components["schemas"]["Table"] | components["schemas"]["CodeInterpreter"] | components["schemas"]["ImageGeneration"] | components["schemas"]["Mcp"] | components["schemas"]["Http"] | components["schemas"]["Plugin"] | components["schemas"]["Vps"])[] | null;
        } & {
            [key: string]: unknown;
        };
        /** AgentFields */
        AgentFields: {
            /** Name */
            name: string;
            /** Model */
            model?: string;
            /**
             * Instructions
             * @default
             */
            instructions: string;
            /**
             * Guide
             * @description For people. No model reads it.
             */
            guide?: string | null;
            /**
             * Description
             * @description For the router, when it picks an agent.
             */
            description?: string | null;
            /**
             * Suggestions
             * @default []
             */
            suggestions: string[];
            /**
             * Tools
             * @default []
             */
            tools: (components["schemas"]["WebSearch"] | components["schemas"]["FileSearch"] | components["schemas"]["Table"] | components["schemas"]["CodeInterpreter"] | components["schemas"]["ImageGeneration"] | components["schemas"]["Mcp"] | components["schemas"]["Http"] | components["schemas"]["Plugin"] | components["schemas"]["Vps"])[];
        };
        /** AgentPreview */
        AgentPreview: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Armed */
            armed: boolean;
            /** Eligible */
            eligible: boolean;
            /** Bound */
            bound: ((components["schemas"]["WebSearch"] | components["schemas"]["FileSearch"] | components["schemas"]["Table"] | components["schemas"]["CodeInterpreter"] | components["schemas"]["ImageGeneration"] | components["schemas"]["Mcp"] | components["schemas"]["Http"] | components["schemas"]["Plugin"] | components["schemas"]["Vps"]) | components["schemas"]["PlanTool"])[];
            /** Withheld */
            withheld: components["schemas"]["Withheld"][];
        };
        /**
         * AnswerInput
         * @description Words that a person has read and approved. Nothing is copied from a conversation by the server.
         */
        AnswerInput: {
            /** Question */
            question: string;
            /** Answer */
            answer: string;
            /**
             * Agent
             * @description Whose check is made.
             */
            agent: string;
            /**
             * Knowledge
             * @description One of the agent's bases. It can be left out if there is one.
             */
            knowledge?: string | null;
            /** Url */
            url?: string | null;
            /**
             * Says
             * @description Words that the check expects, besides a citation of the answer.
             * @default []
             */
            says: string[];
            /**
             * Gap
             * @description The gap that this closes.
             */
            gap?: string | null;
        };
        /** AnswerSchema */
        AnswerSchema: {
            /**
             * Schema
             * @default {
             *       "type": "object"
             *     }
             */
            schema: {
                [key: string]: unknown;
            };
            /** Description */
            description?: string | null;
            /**
             * Strict
             * @default false
             */
            strict: boolean | null;
        };
        /** ApiKey */
        ApiKey: {
            /** User */
            user: string;
            /**
             * Role
             * @default member
             * @enum {string}
             */
            role: "owner" | "member" | "staff";
            /**
             * Email
             * @description Is mailed about the chats that are assigned to the user.
             */
            email?: string | null;
            /** Agents */
            agents?: string[] | null;
            /** Id */
            id: string;
            /** Project */
            project: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
        };
        /** App */
        App: {
            /** Name */
            name: string;
            /** Id */
            id: string;
            /**
             * Owner
             * @description The project that the record belongs to.
             */
            owner: string;
            /** Revision */
            revision: number;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Via
             * @description How another project's record came to be here.
             */
            via?: ("share" | "install") | null;
            /** Code */
            code: string;
            /**
             * Permissions
             * @default []
             */
            permissions: string[];
        };
        /** AppChange */
        AppChange: {
            /** Name */
            name?: string | null;
            /** Code */
            code?: string | null;
            /** Permissions */
            permissions?: string[] | null;
        } & {
            [key: string]: unknown;
        };
        /** AppFields */
        AppFields: {
            /** Name */
            name: string;
            /** Code */
            code: string;
            /**
             * Permissions
             * @default []
             */
            permissions: string[];
        };
        /** AttachmentPreview */
        AttachmentPreview: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /**
             * Given As
             * @enum {string}
             */
            given_as: "image" | "text" | "name";
            /**
             * Reason
             * @description Why the model is told only the name.
             */
            reason: ("unsupported_file" | "heic" | "unreadable_file" | "password_protected" | "scanned_pdf" | "empty_file" | "file_too_large" | "too_slow" | "deleted" | "not_uploaded" | "too_many" | "cannot_see" | "repeated" | "earlier" | "routing") | null;
            /**
             * Cut
             * @description Whether the model is given only its beginning.
             */
            cut: boolean;
            /**
             * Told
             * @description The words that introduce the file to the model.
             */
            told: string;
        };
        /** Attempt */
        Attempt: {
            /**
             * Outcome
             * @enum {string}
             */
            outcome: "passed" | "failed" | "error" | "answered";
            /**
             * Reason
             * @description Every unmet expectation, or what went wrong.
             */
            reason?: string | null;
            /**
             * Findings
             * @description `reason` in parts, but for `unrecorded` and `judged`.
             * @default []
             */
            findings: components["schemas"]["Finding"][];
            /**
             * Turns
             * @default []
             */
            turns: components["schemas"]["TrialTurn"][];
            /**
             * Unrecorded
             * @description Gated tools that were called, and had no recorded result.
             * @default []
             */
            unrecorded: string[];
            judged?: components["schemas"]["Judgement"] | null;
        };
        /** Band */
        Band: {
            /** From Seconds */
            from_seconds: number;
            /**
             * To Seconds
             * @description Not included. The last band has no end.
             */
            to_seconds: number | null;
            /** Count */
            count: number;
        };
        /** CalledFunction */
        CalledFunction: {
            /** Name */
            name: string;
            /**
             * Arguments
             * @default
             */
            arguments: string;
        };
        /** ChangedTool */
        ChangedTool: {
            before: components["schemas"]["ServerTool"];
            after: components["schemas"]["ServerTool"];
        };
        /** Chat */
        Chat: {
            /**
             * Name
             * @default New chat
             */
            name: string;
            /** Id */
            id: string;
            /**
             * Owner
             * @description The project that the record belongs to.
             */
            owner: string;
            /** Revision */
            revision: number;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Via
             * @description How another project's record came to be here.
             */
            via?: ("share" | "install") | null;
            /** Model */
            model?: string | null;
            /** Profile */
            profile?: string | null;
            /**
             * Agent
             * @description Makes the chat this agent's own thread.
             */
            agent?: string | null;
            /**
             * Assistant
             * @description Makes the chat the project assistant's.
             * @default false
             */
            assistant: boolean;
            /**
             * Auto Reply
             * @description In a customer's chat: false while a person has it.
             * @default true
             */
            auto_reply: boolean;
            /**
             * Status
             * @description In a customer's chat. Their next message reopens it.
             * @default open
             * @enum {string}
             */
            status: "open" | "closed";
            /**
             * Assignee
             * @description In a customer's chat: the user who should see to it.
             */
            assignee?: string | null;
            /** Plan */
            plan?: string | null;
            /** Channel */
            channel?: ("chat" | "widget" | "email" | "form" | "phone") | null;
            /** Contact */
            contact?: string | null;
            /**
             * Posted By
             * @description Users whose confined keys have passed messages into it.
             * @default []
             */
            posted_by: string[];
        };
        /** ChatChange */
        ChatChange: {
            /** Name */
            name?: string | null;
            /** Model */
            model?: string | null;
            /** Profile */
            profile?: string | null;
            /**
             * Agent
             * @description Makes the chat this agent's own thread.
             */
            agent?: string | null;
            /**
             * Assistant
             * @description Makes the chat the project assistant's.
             */
            assistant?: boolean | null;
            /**
             * Auto Reply
             * @description In a customer's chat: false while a person has it.
             */
            auto_reply?: boolean | null;
            /**
             * Status
             * @description In a customer's chat. Their next message reopens it.
             */
            status?: ("open" | "closed") | null;
            /**
             * Assignee
             * @description In a customer's chat: the user who should see to it.
             */
            assignee?: string | null;
        } & {
            [key: string]: unknown;
        };
        /** ChatCompletionMessage */
        ChatCompletionMessage: {
            /**
             * Role
             * @enum {string}
             */
            role: "system" | "developer" | "user" | "assistant" | "tool";
            /** Content */
            content?: string | (components["schemas"]["TextPart"] | components["schemas"]["ImagePart"] | components["schemas"]["FilePart"])[] | null;
            /** Tool Calls */
            tool_calls?: components["schemas"]["EarlierCall"][] | null;
            /** Tool Call Id */
            tool_call_id?: string | null;
        };
        /** ChatCompletionRequest */
        ChatCompletionRequest: {
            /**
             * Model
             * @description An agent's id or name.
             */
            model: string;
            /**
             * Stream
             * @default false
             */
            stream: boolean | null;
            /** Tools */
            tools?: unknown[] | null;
            /** Messages */
            messages: components["schemas"]["ChatCompletionMessage"][];
            /** Stream Options */
            stream_options?: {
                [key: string]: unknown;
            } | null;
            /** N */
            n?: 1 | null;
            response_format?: components["schemas"]["ResponseFormat"] | null;
        };
        /** ChatFields */
        ChatFields: {
            /**
             * Name
             * @default New chat
             */
            name: string;
            /** Model */
            model?: string | null;
            /** Profile */
            profile?: string | null;
            /**
             * Agent
             * @description Makes the chat this agent's own thread.
             */
            agent?: string | null;
            /**
             * Assistant
             * @description Makes the chat the project assistant's.
             * @default false
             */
            assistant: boolean;
            /**
             * Auto Reply
             * @description In a customer's chat: false while a person has it.
             * @default true
             */
            auto_reply: boolean;
            /**
             * Status
             * @description In a customer's chat. Their next message reopens it.
             * @default open
             * @enum {string}
             */
            status: "open" | "closed";
            /**
             * Assignee
             * @description In a customer's chat: the user who should see to it.
             */
            assignee?: string | null;
        };
        /** ChatMessage */
        ChatMessage: {
            /**
             * Text
             * @description It may be empty if there are files.
             * @default
             */
            text: string;
            /**
             * Files
             * @description Files that the key may read.
             * @default []
             */
            files: string[];
            /**
             * Contact
             * @description Your own id for the person.
             */
            contact: string;
            /**
             * Message Id
             * @description Your own id for the message. A repeat is stored once.
             */
            message_id: string;
            /** Name */
            name?: string | null;
            /**
             * Email
             * @description Only one that you have verified: `bind` will trust it.
             */
            email?: string | null;
            /**
             * Language
             * @description Theirs, such as es-MX, for Toolroll's own notices.
             */
            language?: string | null;
        };
        /** Check */
        Check: {
            /** Name */
            name: string;
            /** Id */
            id: string;
            /**
             * Owner
             * @description The project that the record belongs to.
             */
            owner: string;
            /** Revision */
            revision: number;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Via
             * @description How another project's record came to be here.
             */
            via?: ("share" | "install") | null;
            /** Input */
            input?: string | null;
            /** Messages */
            messages?: components["schemas"]["Said"][] | null;
            /**
             * Contact
             * @description The proven sender: a contact's id, or their details.
             */
            contact?: string | components["schemas"]["Sender"] | null;
            /**
             * Plan
             * @description Without it, as in the agent's own thread.
             */
            plan?: string | components["schemas"]["ImaginedPlan"] | null;
            /** Subject */
            subject?: string | null;
            /**
             * Results
             * @description By tool, what a call returns in place of being made.
             * @default {}
             */
            results: {
                [key: string]: string | components["schemas"]["RecordedResult"][];
            };
            /**
             * @default {
             *       "calls": [],
             *       "never_calls": [],
             *       "says": [],
             *       "never_says": [],
             *       "cites": []
             *     }
             */
            expect: components["schemas"]["Expectations"];
            /** Agent */
            agent: string;
            /**
             * Reviewed
             * @description False until a person has read one that a conversation made.
             * @default true
             */
            reviewed: boolean;
            /**
             * Chat
             * @description The conversation that it was made from.
             */
            chat?: string | null;
        };
        /** CheckChange */
        CheckChange: {
            /** Name */
            name?: string | null;
            /** Input */
            input?: string | null;
            /** Messages */
            messages?: components["schemas"]["Said"][] | null;
            /**
             * Contact
             * @description The proven sender: a contact's id, or their details.
             */
            contact?: string | components["schemas"]["Sender"] | null;
            /**
             * Plan
             * @description Without it, as in the agent's own thread.
             */
            plan?: string | components["schemas"]["ImaginedPlan"] | null;
            /** Subject */
            subject?: string | null;
            /**
             * Results
             * @description By tool, what a call returns in place of being made.
             */
            results?: {
                [key: string]: string | components["schemas"]["RecordedResult"][];
            } | null;
            expect?: components["schemas"]["Expectations"] | null;
            /** Agent */
            agent?: string | null;
            /**
             * Reviewed
             * @description False until a person has read one that a conversation made.
             */
            reviewed?: boolean | null;
        } & {
            [key: string]: unknown;
        };
        /** CheckFields */
        CheckFields: {
            /** Name */
            name: string;
            /** Input */
            input?: string | null;
            /** Messages */
            messages?: components["schemas"]["Said"][] | null;
            /**
             * Contact
             * @description The proven sender: a contact's id, or their details.
             */
            contact?: string | components["schemas"]["Sender"] | null;
            /**
             * Plan
             * @description Without it, as in the agent's own thread.
             */
            plan?: string | components["schemas"]["ImaginedPlan"] | null;
            /** Subject */
            subject?: string | null;
            /**
             * Results
             * @description By tool, what a call returns in place of being made.
             * @default {}
             */
            results: {
                [key: string]: string | components["schemas"]["RecordedResult"][];
            };
            /**
             * @default {
             *       "calls": [],
             *       "never_calls": [],
             *       "says": [],
             *       "never_says": [],
             *       "cites": []
             *     }
             */
            expect: components["schemas"]["Expectations"];
            /** Agent */
            agent: string;
            /**
             * Reviewed
             * @description False until a person has read one that a conversation made.
             * @default true
             */
            reviewed: boolean;
        };
        /**
         * CheckInput
         * @description A check's own fields, or a `chat` to take them from. Fields that are sent win over the chat's.
         */
        CheckInput: {
            /** Input */
            input?: string | null;
            /** Messages */
            messages?: components["schemas"]["Said"][] | null;
            /**
             * Contact
             * @description The proven sender: a contact's id, or their details.
             */
            contact?: string | components["schemas"]["Sender"] | null;
            /**
             * Plan
             * @description Without it, as in the agent's own thread.
             */
            plan?: string | components["schemas"]["ImaginedPlan"] | null;
            /** Subject */
            subject?: string | null;
            /**
             * Results
             * @description By tool, what a call returns in place of being made.
             * @default {}
             */
            results: {
                [key: string]: string | components["schemas"]["RecordedResult"][];
            };
            /**
             * @default {
             *       "calls": [],
             *       "never_calls": [],
             *       "says": [],
             *       "never_says": [],
             *       "cites": []
             *     }
             */
            expect: components["schemas"]["Expectations"];
            /** Agent */
            agent?: string | null;
            /** Name */
            name?: string | null;
            /** Chat */
            chat?: string | null;
            /**
             * Through
             * @description With `chat`: the position of a message in the turn to check.
             */
            through?: number | null;
        };
        /** CheckVerdict */
        CheckVerdict: {
            /** Check */
            check: string;
            /**
             * Trial
             * @description Null if no recent trial has a verdict on it.
             */
            trial?: string | null;
            /** Status */
            status?: ("pending" | "skipped") | ("passed" | "failed" | "error" | "answered") | null;
            /**
             * Unrecorded
             * @default []
             */
            unrecorded: string[];
            /**
             * Differs
             * @description As on its trial.
             * @default []
             */
            differs: ("instructions" | "model" | "tools" | "apps" | "files" | "knowledge")[];
            /**
             * Check Changed
             * @default false
             */
            check_changed: boolean;
            /**
             * Is Current
             * @description Its trial is current, and the check has not changed.
             * @default false
             */
            is_current: boolean;
        };
        /** Citation */
        Citation: {
            /** Title */
            title: string;
            /** Url */
            url?: string | null;
            /** File */
            file?: string | null;
            /** Page */
            page?: number | null;
            /**
             * Used
             * @description False for what a search found and the answer did not draw on.
             * @default true
             */
            used: boolean;
        };
        /** ClickedSuggestion */
        ClickedSuggestion: {
            /** Agent */
            agent: string;
            /** Index */
            index: number;
            /**
             * Text
             * @description The words that were clicked. They win over `index`.
             */
            text?: string | null;
        };
        /**
         * CodeInterpreter
         * @description The provider's hosted sandbox.
         */
        CodeInterpreter: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "code_interpreter";
            /** Files */
            files?: string[] | null;
        };
        /** ConsentInput */
        ConsentInput: {
            /** Digest */
            digest: string;
            /**
             * Follow Instructions
             * @description Do not ask again for new instructions or suggestions.
             * @default false
             */
            follow_instructions: boolean;
            /**
             * Share Customer
             * @description In auto-replies, tell the agent the customer's name, address and language.
             * @default false
             */
            share_customer: boolean;
        };
        /** ConsentRequest */
        ConsentRequest: {
            /** Tools */
            tools: components["schemas"]["ToolAccount"][];
            /** Instructions */
            instructions: string;
            /** Suggestions */
            suggestions: string[];
            /**
             * Digest
             * @description Send this back to consent to exactly what is shown here.
             */
            digest: string;
            /**
             * Status
             * @enum {string}
             */
            status: "not_needed" | "not_given" | "outdated" | "current";
            /** Consented */
            consented: boolean;
            /** Follow Instructions */
            follow_instructions: boolean;
            /** Share Customer */
            share_customer: boolean;
            /**
             * Account
             * @description What the agent's write tools can do, a line each.
             */
            account: string;
            /** @description What was last consented to, once that is outdated. */
            previous: components["schemas"]["Terms"] | null;
        };
        /** Contact */
        Contact: {
            /** Name */
            name: string;
            /** Id */
            id: string;
            /**
             * Owner
             * @description The project that the record belongs to.
             */
            owner: string;
            /** Revision */
            revision: number;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Via
             * @description How another project's record came to be here.
             */
            via?: ("share" | "install") | null;
            /** Email */
            email?: string | null;
            /** Phone */
            phone?: string | null;
            /**
             * Notes
             * @default
             */
            notes: string;
        };
        /** ContactChange */
        ContactChange: {
            /** Name */
            name?: string | null;
            /** Email */
            email?: string | null;
            /** Phone */
            phone?: string | null;
            /** Notes */
            notes?: string | null;
        } & {
            [key: string]: unknown;
        };
        /** ContactFields */
        ContactFields: {
            /** Name */
            name: string;
            /** Email */
            email?: string | null;
            /** Phone */
            phone?: string | null;
            /**
             * Notes
             * @default
             */
            notes: string;
        };
        /**
         * Content
         * @description One version of a file's bytes. It never changes.
         */
        Content: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Size */
            size: number;
        };
        /** Counts */
        Counts: {
            /** Open */
            open: number;
            /** Attention */
            attention: number;
            /** Closed */
            closed: number;
            /**
             * Mine
             * @description Open, and assigned to this key's user.
             */
            mine: number;
        };
        /**
         * Customer
         * @description Who wrote last.
         */
        Customer: {
            /**
             * Name
             * @default
             */
            name: string;
            /**
             * Address
             * @description An e-mail address, a phone number, or your own id for them.
             */
            address?: string | null;
            /**
             * Proven
             * @default false
             */
            proven: boolean;
        };
        /** DayFigures */
        DayFigures: {
            /**
             * Conversations
             * @description The five outcomes that follow add up to this.
             */
            conversations: number;
            /**
             * Solved
             * @description The agent answered everything, and its last answer is rated good.
             */
            solved: number;
            /**
             * Ended Without A Person
             * @description The agent answered everything, and nobody said that it helped. This is not solved.
             */
            ended_without_a_person: number;
            /**
             * Handed Over
             * @description It was handed to a person, or a person wrote or sent a draft.
             */
            handed_over: number;
            /**
             * Unanswered
             * @description It was not handed over, and a message has no answer that arrived.
             */
            unanswered: number;
            /**
             * Still Going
             * @description The agent has it, and it has not been quiet for a whole day.
             */
            still_going: number;
            /**
             * No Reply From A Person
             * @description Of `handed_over`, apart from calls.
             */
            no_reply_from_a_person: number;
            first_reply: components["schemas"]["FirstReply"];
            ratings: components["schemas"]["Ratings"];
            /**
             * Cost Usd
             * @description Of the model calls that plans made on these days.
             */
            cost_usd: number | string;
            /** Cost Per Conversation Usd */
            cost_per_conversation_usd: number | string | null;
            /**
             * Day
             * Format: date
             * @description A conversation belongs to the day on which it began.
             */
            day: string;
        };
        /** DefaultLanguage */
        DefaultLanguage: {
            /**
             * Language
             * @description The plan's, or else the project's.
             * @enum {string}
             */
            language: "en" | "es";
        };
        /** Discovered */
        Discovered: {
            /**
             * Tools
             * @default []
             */
            tools: components["schemas"]["ServerTool"][];
            /** Left Out */
            left_out?: components["schemas"]["LeftOut"][] | null;
            /** @description Why the server's tools could not be listed. */
            error?: components["schemas"]["DiscoveryError"] | null;
        };
        /** DiscoveryError */
        DiscoveryError: {
            /** Code */
            code: string;
            /** Message */
            message: string;
        };
        /** EarlierCall */
        EarlierCall: {
            /** Id */
            id: string;
            function?: components["schemas"]["CalledFunction"] | null;
        };
        /** Entry */
        Entry: {
            /** Revision */
            revision: number;
            /**
             * At
             * Format: date-time
             */
            at: string;
            /** User */
            user: string;
            /**
             * Source
             * @enum {string}
             */
            source: "api" | "studio" | "restore" | "assistant" | "plugin" | "channel";
            /**
             * Changes
             * @description Empty for the entry that created the record.
             */
            changes: {
                [key: string]: unknown;
            }[];
        };
        /** Estimate */
        Estimate: {
            /** Checks */
            checks: number;
            /** Conversations */
            conversations: number;
            /** Turns */
            turns: number;
            /** Likely Cost Usd */
            likely_cost_usd: number | string;
        };
        /** Expectations */
        Expectations: {
            /**
             * Calls
             * @default []
             */
            calls: (string | components["schemas"]["ExpectedCall"])[];
            /**
             * Never Calls
             * @default []
             */
            never_calls: string[];
            /**
             * Says
             * @description In any case, with or without accents.
             * @default []
             */
            says: string[];
            /**
             * Never Says
             * @default []
             */
            never_says: string[];
            /**
             * Cites
             * @description Part of the name or link of a source that the answer used.
             * @default []
             */
            cites: string[];
            /** Hands Over */
            hands_over?: boolean | null;
            /**
             * Judge
             * @description A rubric for a model.
             */
            judge?: string | null;
        };
        /** ExpectedCall */
        ExpectedCall: {
            /** Tool */
            tool: string;
            /**
             * Arguments
             * @description The call must have these, and may have others.
             * @default {}
             */
            arguments: {
                [key: string]: unknown;
            };
        };
        /** ExposedFile */
        ExposedFile: {
            /** Id */
            id: string;
            /** Name */
            name: string;
        };
        /** Figures */
        Figures: {
            /**
             * Conversations
             * @description The five outcomes that follow add up to this.
             */
            conversations: number;
            /**
             * Solved
             * @description The agent answered everything, and its last answer is rated good.
             */
            solved: number;
            /**
             * Ended Without A Person
             * @description The agent answered everything, and nobody said that it helped. This is not solved.
             */
            ended_without_a_person: number;
            /**
             * Handed Over
             * @description It was handed to a person, or a person wrote or sent a draft.
             */
            handed_over: number;
            /**
             * Unanswered
             * @description It was not handed over, and a message has no answer that arrived.
             */
            unanswered: number;
            /**
             * Still Going
             * @description The agent has it, and it has not been quiet for a whole day.
             */
            still_going: number;
            /**
             * No Reply From A Person
             * @description Of `handed_over`, apart from calls.
             */
            no_reply_from_a_person: number;
            first_reply: components["schemas"]["FirstReply"];
            ratings: components["schemas"]["Ratings"];
            /**
             * Cost Usd
             * @description Of the model calls that plans made on these days.
             */
            cost_usd: number | string;
            /** Cost Per Conversation Usd */
            cost_per_conversation_usd: number | string | null;
        };
        /** File */
        File: {
            /** Id */
            id: string;
            /** Owner */
            owner: string;
            /**
             * Revision
             * @default 1
             */
            revision: number;
            /** Name */
            name: string;
            /** Size */
            size: number;
            /**
             * Status
             * @enum {string}
             */
            status: "uploading" | "ready";
            /**
             * Content
             * @description Changes whenever the bytes do.
             */
            content?: string | null;
            /** @description An upload that has not arrived yet. */
            awaited?: components["schemas"]["Content"] | null;
            /**
             * Earlier
             * @description Replaced contents, kept until a newer one has been read.
             * @default []
             */
            earlier: components["schemas"]["Content"][];
            /**
             * Progress
             * @description By each way in which agents read the file.
             * @default {}
             */
            progress: {
                [key: string]: components["schemas"]["Progress"];
            };
            /**
             * Note
             * @description Says so if an upload was discarded.
             */
            note?: string | null;
            /**
             * Run
             * @description The run whose tool made the file.
             */
            run?: string | null;
            /** Chat */
            chat?: string | null;
            /**
             * Shared
             * @description It was sent by that chat's customer, or to them.
             * @default false
             */
            shared: boolean;
            /** Knowledge */
            knowledge?: string | null;
            /** Url */
            url?: string | null;
            synced?: components["schemas"]["Synced"] | null;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
        };
        /** FileInput */
        FileInput: {
            /** Name */
            name: string;
            /**
             * Size
             * @description The exact number of bytes.
             */
            size: number;
            /**
             * Knowledge
             * @description The knowledge base that the file joins.
             */
            knowledge?: string | null;
            /**
             * Url
             * @description With `knowledge`: what citations link to. It is never fetched.
             */
            url?: string | null;
            synced?: components["schemas"]["Synced"] | null;
        };
        /** FilePart */
        FilePart: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "file";
            file: components["schemas"]["SentFile"];
        };
        /** FileReplacement */
        FileReplacement: {
            /**
             * Size
             * @description The exact number of bytes.
             */
            size: number;
            /**
             * Name
             * @description For when the new content is in another format.
             */
            name?: string | null;
            /**
             * Url
             * @description A new link for citations, or null for none.
             */
            url?: string | null;
            synced?: components["schemas"]["Synced"] | null;
        };
        /** FileRules */
        FileRules: {
            /**
             * Accept Files
             * @description From an anonymous visitor. One who is signed in may always attach.
             */
            accept_files: boolean;
            /**
             * Max Files
             * @default 3
             */
            max_files: number;
            /**
             * Max Bytes
             * @default 5000000
             */
            max_bytes: number;
        };
        /**
         * FileSearch
         * @description Search over some documents and knowledge bases, by words and by meaning.
         */
        FileSearch: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "file_search";
            /** Files */
            files?: string[] | null;
            /** Knowledge */
            knowledge?: string[] | null;
        };
        /** FileToDownload */
        FileToDownload: {
            /** Id */
            id: string;
            /** Owner */
            owner: string;
            /**
             * Revision
             * @default 1
             */
            revision: number;
            /** Name */
            name: string;
            /** Size */
            size: number;
            /**
             * Status
             * @enum {string}
             */
            status: "uploading" | "ready";
            /**
             * Content
             * @description Changes whenever the bytes do.
             */
            content?: string | null;
            /** @description An upload that has not arrived yet. */
            awaited?: components["schemas"]["Content"] | null;
            /**
             * Earlier
             * @description Replaced contents, kept until a newer one has been read.
             * @default []
             */
            earlier: components["schemas"]["Content"][];
            /**
             * Progress
             * @description By each way in which agents read the file.
             * @default {}
             */
            progress: {
                [key: string]: components["schemas"]["Progress"];
            };
            /**
             * Note
             * @description Says so if an upload was discarded.
             */
            note?: string | null;
            /**
             * Run
             * @description The run whose tool made the file.
             */
            run?: string | null;
            /** Chat */
            chat?: string | null;
            /**
             * Shared
             * @description It was sent by that chat's customer, or to them.
             * @default false
             */
            shared: boolean;
            /** Knowledge */
            knowledge?: string | null;
            /** Url */
            url?: string | null;
            synced?: components["schemas"]["Synced"] | null;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Used By
             * @description The agents whose tools read it.
             */
            used_by: components["schemas"]["NamedRecord"][];
            /**
             * Download Url
             * @description Null until the bytes have arrived.
             */
            download_url: string | null;
        };
        /** FileToUpload */
        FileToUpload: {
            /** Id */
            id: string;
            /** Owner */
            owner: string;
            /**
             * Revision
             * @default 1
             */
            revision: number;
            /** Name */
            name: string;
            /** Size */
            size: number;
            /**
             * Status
             * @enum {string}
             */
            status: "uploading" | "ready";
            /**
             * Content
             * @description Changes whenever the bytes do.
             */
            content?: string | null;
            /** @description An upload that has not arrived yet. */
            awaited?: components["schemas"]["Content"] | null;
            /**
             * Earlier
             * @description Replaced contents, kept until a newer one has been read.
             * @default []
             */
            earlier: components["schemas"]["Content"][];
            /**
             * Progress
             * @description By each way in which agents read the file.
             * @default {}
             */
            progress: {
                [key: string]: components["schemas"]["Progress"];
            };
            /**
             * Note
             * @description Says so if an upload was discarded.
             */
            note?: string | null;
            /**
             * Run
             * @description The run whose tool made the file.
             */
            run?: string | null;
            /** Chat */
            chat?: string | null;
            /**
             * Shared
             * @description It was sent by that chat's customer, or to them.
             * @default false
             */
            shared: boolean;
            /** Knowledge */
            knowledge?: string | null;
            /** Url */
            url?: string | null;
            synced?: components["schemas"]["Synced"] | null;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Upload Url
             * @description PUT the bytes here, once. Null if they have arrived.
             */
            upload_url: string | null;
        };
        /**
         * Finding
         * @description Something that a trial has to say. `code` and `params` are for programs, `message` for people.
         */
        Finding: {
            /** Code */
            code: string;
            /** Message */
            message: string;
            /**
             * Params
             * @default {}
             */
            params: {
                [key: string]: string | number;
            };
        };
        /**
         * FirstReply
         * @description From a conversation's first message until the first answer that arrived, the agent's or a person's.
         */
        FirstReply: {
            /**
             * Count
             * @description Conversations that have had one.
             */
            count: number;
            /**
             * Median Seconds
             * @description The mean of the band that holds the median.
             */
            median_seconds: number | null;
            /** Mean Seconds */
            mean_seconds: number | null;
            /**
             * Histogram
             * @description The bands that are not empty.
             */
            histogram: components["schemas"]["Band"][];
        };
        /** FormUpload */
        FormUpload: {
            /** Name */
            name: string;
            /**
             * Size
             * @description The exact number of bytes.
             */
            size: number;
            /** Language */
            language?: string | null;
        };
        /** FoundPassage */
        FoundPassage: {
            /** File */
            file: string;
            /** Name */
            name: string;
            /** Url */
            url: string | null;
            /** Page */
            page: number | null;
            /** Heading */
            heading: string | null;
            /** Text */
            text: string;
        };
        /**
         * Gap
         * @description Questions to one agent that ask the same thing.
         */
        Gap: {
            /** Id */
            id: string;
            /** Agent */
            agent: string;
            /**
             * Question
             * @description The one that is most like the others.
             */
            question: string;
            /** Count */
            count: number;
            /**
             * Last At
             * Format: date-time
             */
            last_at: string;
            /**
             * Questions
             * @description The latest few.
             */
            questions: components["schemas"]["Unanswered"][];
        };
        /** GapDetail */
        GapDetail: {
            /** Id */
            id: string;
            /** Agent */
            agent: string;
            /**
             * Question
             * @description The one that is most like the others.
             */
            question: string;
            /** Count */
            count: number;
            /**
             * Last At
             * Format: date-time
             */
            last_at: string;
            /**
             * Questions
             * @description The latest few.
             */
            questions: components["schemas"]["Unanswered"][];
            /**
             * Staff Answers
             * @description What staff replied to those questions, to start an answer from.
             */
            staff_answers: string[];
        };
        /** GapList */
        GapList: {
            /**
             * Items
             * @description The most asked first.
             */
            items: components["schemas"]["Gap"][];
            /**
             * Complete
             * @description If false, there are older questions than those that were grouped.
             */
            complete: boolean;
        };
        /**
         * Generated
         * @description Used where the agent's own fields are empty.
         */
        Generated: {
            /** Description */
            description?: string | null;
            /**
             * Suggestions
             * @default []
             */
            suggestions: string[];
        };
        /** Group */
        Group: {
            /**
             * Input Tokens
             * @default 0
             */
            input_tokens: number;
            /**
             * Output Tokens
             * @default 0
             */
            output_tokens: number;
            /**
             * Cost Usd
             * @description Exact, at the catalog's rates.
             * @default 0
             */
            cost_usd: number | string;
            /**
             * Provider Cost Usd
             * @description An estimate of the provider's bill.
             * @default 0
             */
            provider_cost_usd: number | string;
            /**
             * Calls
             * @default 0
             */
            calls: number;
            /**
             * Key
             * @description The day, agent, model or channel.
             */
            key: string | null;
        };
        /**
         * Http
         * @description One request to one URL.
         */
        Http: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "http";
            /** Name */
            name: string;
            /** Description */
            description: string;
            /**
             * Method
             * @enum {string}
             */
            method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
            /** Url */
            url: string;
            /** Parameters */
            parameters?: {
                [key: string]: unknown;
            } | null;
            /** Headers */
            headers?: {
                [key: string]: string;
            } | null;
            /** Secret */
            secret?: string | null;
            /** Auth */
            auth?: string | null;
            /** Bind */
            bind?: {
                [key: string]: "contact.id" | "contact.name" | "contact.email" | "contact.phone";
            } | null;
            /**
             * Fixed
             * @description Arguments that the model never sees.
             */
            fixed?: {
                [key: string]: components["schemas"]["JsonValue"];
            } | null;
            /**
             * Place
             * @description For arguments that go elsewhere.
             */
            place?: {
                [key: string]: ("query" | "header" | "body") | components["schemas"]["Place"];
            } | null;
            /**
             * Body
             * @description The argument that is the whole body, such as a list.
             */
            body?: string | null;
            /**
             * Token Url
             * @description With `auth: oauth2`.
             */
            token_url?: string | null;
            /**
             * Token Fields
             * @description Such as `scope` or `audience`.
             */
            token_fields?: {
                [key: string]: string;
            } | null;
            /**
             * Pick
             * @description JMESPath. The model gets only this of a JSON reply.
             */
            pick?: string | null;
        };
        /** Image */
        Image: {
            /** Url */
            url: string;
        };
        /**
         * ImageGeneration
         * @description Images, saved as files.
         */
        ImageGeneration: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "image_generation";
            /** Model */
            model?: string;
        };
        /** ImagePart */
        ImagePart: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "image_url";
            image_url: components["schemas"]["ImageUrl"];
        };
        /** ImageUrl */
        ImageUrl: {
            /** Url */
            url: string;
        };
        /**
         * ImaginedPlan
         * @description A plan that need not be stored.
         */
        ImaginedPlan: {
            /**
             * Channel
             * @default chat
             * @enum {string}
             */
            channel: "chat" | "widget" | "email" | "form" | "phone";
            /**
             * Armed
             * @default false
             */
            armed: boolean;
            /**
             * Can Hand Over
             * @default true
             */
            can_hand_over: boolean;
        };
        /** ImportInput */
        ImportInput: {
            /** File */
            file: string;
            /**
             * Operations
             * @description Each an operationId, an entry's name, or GET /path.
             */
            operations?: string[] | null;
            /**
             * Server
             * @description In place of every server in the document.
             */
            server?: string | null;
            /**
             * Secret
             * @description Without it, the entries do not sign in.
             */
            secret?: string | null;
        };
        /** ImportResult */
        ImportResult: {
            /** Title */
            title: string;
            /** Items */
            items: components["schemas"]["Http"][];
            /** Operations */
            operations: components["schemas"]["Imported"][];
            /** Skipped */
            skipped: components["schemas"]["Skipped"][];
        };
        /**
         * Imported
         * @description About the entry at the same place in `items`.
         */
        Imported: {
            /**
             * Operation
             * @description Its operationId, or else its method and path.
             */
            operation: string;
            /** Path */
            path: string;
            /**
             * Writes
             * @description Its method is not GET.
             */
            writes: boolean;
            /**
             * Signs In
             * @description What the secret must hold, if the operation needs one.
             */
            signs_in: string | null;
            /**
             * Notes
             * @description What was left out or changed.
             */
            notes: string[];
        };
        /** InboxEntry */
        InboxEntry: {
            /** Id */
            id: string;
            /**
             * Chat
             * @description The same as `id`.
             */
            chat: string;
            /** Name */
            name: string;
            /** Plan */
            plan: string;
            /**
             * Channel
             * @enum {string}
             */
            channel: "chat" | "widget" | "email" | "form" | "phone";
            /**
             * Status
             * @enum {string}
             */
            status: "open" | "closed";
            /** Assignee */
            assignee: string | null;
            /** Auto Reply */
            auto_reply: boolean;
            /**
             * Attention
             * @description Why a person is needed.
             */
            attention: string | null;
            /**
             * In Progress
             * @description The agent is at work, or something is being sent.
             */
            in_progress: boolean;
            /** Contact */
            contact: string | null;
            customer: components["schemas"]["Customer"];
            /** Posted By */
            posted_by: string[];
            /**
             * Draft
             * @description The id of the draft that waits to be sent.
             */
            draft: string | null;
            /**
             * Drafting
             * @description Somebody has asked for a draft, and it is not written yet.
             */
            drafting: boolean;
            /**
             * Drafting Error
             * @description Why the last one that was asked for was not written.
             */
            drafting_error: string | null;
            /**
             * Rating
             * @description The customer's latest.
             */
            rating: ("good" | "bad") | null;
            /** Last Text */
            last_text: string;
            /**
             * Last At
             * Format: date-time
             */
            last_at: string;
            /**
             * Version
             * @description Rises when the chat or any of its messages changes.
             * @default 0
             */
            version: number;
            /**
             * Match
             * @description In a search, the words around what was found.
             */
            match?: string | null;
        };
        /** InboxPage */
        InboxPage: {
            /** Items */
            items: components["schemas"]["InboxEntry"][];
            /** Next Cursor */
            next_cursor?: string | null;
            /** @description Of the whole project. Null for a key that sees only a part. */
            counts: components["schemas"]["Counts"] | null;
            /**
             * Version
             * @description Changes when anything in the inbox does.
             */
            version: number;
            /**
             * Upgrading
             * @description Chats of an older release are still being added. Ask again.
             */
            upgrading: boolean;
            searched?: components["schemas"]["Searched"] | null;
        };
        /** InboxSummary */
        InboxSummary: {
            /** @description Of the whole project. Null for a key that sees only a part. */
            counts: components["schemas"]["Counts"] | null;
            /**
             * Version
             * @description Changes when anything in the inbox does.
             */
            version: number;
            /**
             * Upgrading
             * @description Chats of an older release are still being added. Ask again.
             */
            upgrading: boolean;
        };
        /** InputFile */
        InputFile: {
            /**
             * File Id
             * @description A file that was uploaded to Toolroll.
             */
            file_id?: string | null;
            /** File Data */
            file_data?: string | null;
            /** File Url */
            file_url?: string | null;
            /** Image Url */
            image_url?: string | null;
            /** Filename */
            filename?: string | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "input_file" | "input_image";
        };
        /** InputItem */
        InputItem: {
            /**
             * Type
             * @default message
             * @enum {string}
             */
            type: "message" | "function_call" | "function_call_output";
            /**
             * Role
             * @default user
             * @enum {string}
             */
            role: "system" | "developer" | "user" | "assistant";
            /** Content */
            content?: string | (components["schemas"]["InputText"] | components["schemas"]["InputFile"])[] | null;
            /** Call Id */
            call_id?: string | null;
            /**
             * Name
             * @default
             */
            name: string;
            /**
             * Arguments
             * @default
             */
            arguments: string;
            /** Output */
            output?: string | (components["schemas"]["InputText"] | components["schemas"]["InputFile"])[] | null;
        };
        /** InputText */
        InputText: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "input_text" | "output_text" | "refusal";
            /**
             * Text
             * @default
             */
            text: string;
            /**
             * Refusal
             * @default
             */
            refusal: string;
        };
        JsonValue: unknown;
        /**
         * Judgement
         * @description A model's verdict on a rubric.
         */
        Judgement: {
            /** Model */
            model: string;
            /** Passed */
            passed: boolean;
            /**
             * Reason
             * @description In the model's words.
             */
            reason: string;
        };
        /** KeyInput */
        KeyInput: {
            /** User */
            user: string;
            /**
             * Role
             * @default member
             * @enum {string}
             */
            role: "owner" | "member" | "staff";
            /**
             * Email
             * @description Is mailed about the chats that are assigned to the user.
             */
            email?: string | null;
            /** Agents */
            agents?: string[] | null;
        };
        /** Knowledge */
        Knowledge: {
            /** Name */
            name: string;
            /**
             * Url
             * @description A site, or a part of one, whose pages are read.
             */
            url?: string | null;
            /** Id */
            id: string;
            /** Owner */
            owner: string;
            /**
             * Revision
             * @default 1
             */
            revision: number;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Documents
             * @default 0
             */
            documents: number;
            /**
             * Passages
             * @default 0
             */
            passages: number;
            /**
             * Failed Count
             * @default 0
             */
            failed_count: number;
            /**
             * Words Only
             * @description Why search does not also go by meaning.
             */
            words_only?: string | null;
            /**
             * Note
             * @description What was left out of the site.
             */
            note?: string | null;
            /** Read At */
            read_at?: string | null;
            /**
             * Status
             * @enum {string}
             */
            status: "reading" | "ready";
            progress?: components["schemas"]["ReadingProgress"] | null;
            /**
             * Error
             * @description Why the last reading stopped. A refresh goes on from there.
             */
            error?: string | null;
            /** Failed */
            failed: components["schemas"]["KnowledgeDocument"][];
            /**
             * Used By
             * @description The agents that search it.
             */
            used_by: components["schemas"]["NamedRecord"][];
        };
        /** KnowledgeChange */
        KnowledgeChange: {
            /** Name */
            name?: string | null;
            /**
             * Url
             * @description Null takes the site's pages out.
             */
            url?: string | null;
        };
        /**
         * KnowledgeDocument
         * @description A file or a page, and what became of it.
         */
        KnowledgeDocument: {
            /**
             * File
             * @description The file's id, or for a page an id made from its address.
             */
            file: string;
            /** Name */
            name: string;
            /** Url */
            url?: string | null;
            /**
             * Path
             * @description In the folder that it came from.
             */
            path?: string | null;
            /**
             * Status
             * @default waiting
             * @enum {string}
             */
            status: "waiting" | "read" | "failed" | "skipped";
            /**
             * Reason
             * @description Why it failed or was skipped, or what was left out of it.
             */
            reason?: string | null;
            /**
             * Passages
             * @description In the index. One that failed keeps those that it had.
             * @default 0
             */
            passages: number;
        };
        /** KnowledgeInput */
        KnowledgeInput: {
            /** Name */
            name: string;
            /**
             * Url
             * @description A site, or a part of one, whose pages are read.
             */
            url?: string | null;
        };
        /** KnowledgeSummary */
        KnowledgeSummary: {
            /** Name */
            name: string;
            /**
             * Url
             * @description A site, or a part of one, whose pages are read.
             */
            url?: string | null;
            /** Id */
            id: string;
            /** Owner */
            owner: string;
            /**
             * Revision
             * @default 1
             */
            revision: number;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Documents
             * @default 0
             */
            documents: number;
            /**
             * Passages
             * @default 0
             */
            passages: number;
            /**
             * Failed Count
             * @default 0
             */
            failed_count: number;
            /**
             * Words Only
             * @description Why search does not also go by meaning.
             */
            words_only?: string | null;
            /**
             * Note
             * @description What was left out of the site.
             */
            note?: string | null;
            /** Read At */
            read_at?: string | null;
            /**
             * Status
             * @enum {string}
             */
            status: "reading" | "ready";
            progress?: components["schemas"]["ReadingProgress"] | null;
            /**
             * Error
             * @description Why the last reading stopped. A refresh goes on from there.
             */
            error?: string | null;
        };
        /** LedgerRow */
        LedgerRow: {
            /**
             * Input Tokens
             * @default 0
             */
            input_tokens: number;
            /**
             * Output Tokens
             * @default 0
             */
            output_tokens: number;
            /**
             * Cost Usd
             * @description Exact, at the catalog's rates.
             * @default 0
             */
            cost_usd: number | string;
            /**
             * Provider Cost Usd
             * @description An estimate of the provider's bill.
             * @default 0
             */
            provider_cost_usd: number | string;
            /** Id */
            id: string;
            /**
             * At
             * Format: date-time
             */
            at: string;
            /** Model */
            model: string;
            /** Provider Id */
            provider_id: string;
            /**
             * Purpose
             * @enum {string}
             */
            purpose: "answer" | "routing" | "image" | "transcription" | "configuring" | "creating_image" | "embedding" | "judging";
            /** User */
            user: string;
            /** Run */
            run?: string | null;
            /** Agent */
            agent?: string | null;
            /**
             * Channel
             * @default api
             */
            channel: string;
            /**
             * Plan
             * @description Under which a customer was answered.
             */
            plan?: string | null;
            /**
             * Trial
             * @description That the call was made for.
             */
            trial?: string | null;
            /**
             * Local Day
             * @description Of a plan's call, in the project's time zone.
             */
            local_day?: string | null;
            /**
             * Cached Tokens
             * @description Of `input_tokens`, those read from the provider's cache.
             * @default 0
             */
            cached_tokens: number;
            /**
             * Cache Write Tokens
             * @description Of `input_tokens`, those written to it.
             * @default 0
             */
            cache_write_tokens: number;
            /**
             * Audio Input Tokens
             * @default 0
             */
            audio_input_tokens: number;
            /**
             * Audio Output Tokens
             * @default 0
             */
            audio_output_tokens: number;
            /**
             * Hosted Tool Calls
             * @default {}
             */
            hosted_tool_calls: {
                [key: string]: number;
            };
            /**
             * Estimated
             * @description The provider gave no count, or the call died.
             * @default false
             */
            estimated: boolean;
        };
        /** LeftOut */
        LeftOut: {
            /**
             * Why
             * @description `not_offered`: only `allowed_tools` names it. `unusable`: its definition cannot be given to a model. `no_room`: the entry is full, so choose with `allowed_tools`.
             * @enum {string}
             */
            why: "not_offered" | "unusable" | "no_room";
            /** Count */
            count: number;
            /**
             * Names
             * @description The first of them.
             */
            names: string[];
        };
        /** Listing */
        Listing: {
            /**
             * Id
             * @description The agent's id.
             */
            id: string;
            /** Owner */
            owner: string;
            /**
             * Publisher
             * @description The name of the project that published it.
             */
            publisher: string;
            /**
             * Published At
             * Format: date-time
             */
            published_at: string;
            /** Name */
            name: string;
            /** Description */
            description: string | null;
            /** Guide */
            guide: string | null;
            /** Model */
            model: string;
            /** Tools */
            tools: (components["schemas"]["WebSearch"] | components["schemas"]["FileSearch"] | components["schemas"]["Table"] | components["schemas"]["CodeInterpreter"] | components["schemas"]["ImageGeneration"] | components["schemas"]["Mcp"] | components["schemas"]["Http"] | components["schemas"]["Plugin"] | components["schemas"]["Vps"])[];
        };
        /**
         * Mcp
         * @description A remote MCP server. A provider that runs hosted tools calls it, and is given its secret.
         */
        Mcp: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "mcp";
            /** Name */
            name: string;
            /** Url */
            url: string;
            /** Allowed Tools */
            allowed_tools?: string[] | null;
            /** Secret */
            secret?: string | null;
            /** @description Read-only: what the server offered when the entry was last changed or refreshed. */
            discovered?: components["schemas"]["Discovered"] | null;
        };
        /** Me */
        Me: {
            /** User */
            user: string;
            /**
             * Role
             * @enum {string}
             */
            role: "owner" | "member" | "staff";
            /** Agents */
            agents: string[] | null;
            project: components["schemas"]["Project"];
            /**
             * Sends Mail
             * @description The deployment has a mail domain.
             */
            sends_mail: boolean;
        };
        /** Message */
        Message: {
            /** Id */
            id: string;
            /**
             * Position
             * @default 0
             */
            position: number;
            /**
             * Role
             * @enum {string}
             */
            role: "user" | "assistant" | "staff";
            /** Text */
            text: string;
            /**
             * At
             * Format: date-time
             */
            at: string;
            /** Run */
            run?: string | null;
            /**
             * Files
             * @default []
             */
            files: string[];
            /** Audio */
            audio?: string | null;
            /**
             * Citations
             * @default []
             */
            citations: components["schemas"]["Citation"][];
            /**
             * Proposals
             * @default []
             */
            proposals: components["schemas"]["Proposal"][];
            /** Agent */
            agent?: string | null;
            /** Agent Name */
            agent_name?: string | null;
            /**
             * Stopped
             * @default false
             */
            stopped: boolean;
            outcome?: components["schemas"]["Outcome"] | null;
            /** Subject */
            subject?: string | null;
            /** Quoted */
            quoted?: string | null;
            /** Not Answered Reason */
            not_answered_reason?: ("plan_inactive" | "taken_over" | "draft" | "machine" | "spam" | "virus" | "cannot_send" | "sender_cap" | "chat_cap" | "daily_cap" | "daily_budget" | "monthly_budget" | "agent_unavailable" | "run_failed" | "outcome_unknown" | "timed_out") | null;
            /** Delivery */
            delivery?: ("draft" | "approved" | "discarded" | "pending" | "sent" | "failed" | "unknown") | null;
            /** Delivery Error */
            delivery_error?: ("bad_address" | "blocked" | "refused" | "unreachable" | "no_plan" | "no_webhook" | "bounce" | "complaint" | "reject") | null;
            /**
             * Draft
             * @default false
             */
            draft: boolean;
            /**
             * Note
             * @default false
             */
            note: boolean;
            /**
             * Notice
             * @default false
             */
            notice: boolean;
            /** Rating */
            rating?: ("good" | "bad") | null;
            /**
             * Tool Calls
             * @default []
             */
            tool_calls: components["schemas"]["ToolCall"][];
            /**
             * Acted
             * @default false
             */
            acted: boolean;
            /** User */
            user?: string | null;
        };
        /** ModelListing */
        ModelListing: {
            /** Code */
            code: string;
            /** Name */
            name: string;
            /**
             * Kind
             * @enum {string}
             */
            kind: "text" | "image" | "transcription" | "speech" | "embedding";
            /** Default */
            default: boolean;
            /** Provider Id */
            provider_id: string;
            /** Input Usd Per Million */
            input_usd_per_million: number | string;
            /** Output Usd Per Million */
            output_usd_per_million: number | string;
            /** Shutdown */
            shutdown: string | null;
            /** Successor */
            successor: string | null;
            /** Aliases */
            aliases: string[];
            /** Provider */
            provider: string;
            /** Fallback */
            fallback: string | null;
            /** Images */
            images: boolean;
            /** Reasoning */
            reasoning: boolean;
            /** Hosted Tools */
            hosted_tools: boolean;
            /** Context */
            context: number | null;
            /** Max Output */
            max_output: number | null;
        };
        /** NamedRecord */
        NamedRecord: {
            /** Id */
            id: string;
            /** Name */
            name: string;
        };
        /** NamedShare */
        NamedShare: {
            /** Project */
            project: string;
            /**
             * Via
             * @enum {string}
             */
            via: "share" | "install";
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Project Name
             * @description Null if the project has been deleted.
             */
            project_name: string | null;
        };
        /** NewKey */
        NewKey: {
            /** User */
            user: string;
            /**
             * Role
             * @default member
             * @enum {string}
             */
            role: "owner" | "member" | "staff";
            /**
             * Email
             * @description Is mailed about the chats that are assigned to the user.
             */
            email?: string | null;
            /** Agents */
            agents?: string[] | null;
            /** Id */
            id: string;
            /** Project */
            project: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Api Key
             * @description Shown once: null when a request is replayed.
             */
            api_key: string | null;
        };
        /** NewListing */
        NewListing: {
            /**
             * Id
             * @description The agent's id.
             */
            id: string;
            /** Owner */
            owner: string;
            /**
             * Publisher
             * @description The name of the project that published it.
             */
            publisher: string;
            /**
             * Published At
             * Format: date-time
             */
            published_at: string;
            /** Name */
            name: string;
            /** Description */
            description: string | null;
            /** Guide */
            guide: string | null;
            /** Model */
            model: string;
            /** Tools */
            tools: (components["schemas"]["WebSearch"] | components["schemas"]["FileSearch"] | components["schemas"]["Table"] | components["schemas"]["CodeInterpreter"] | components["schemas"]["ImageGeneration"] | components["schemas"]["Mcp"] | components["schemas"]["Http"] | components["schemas"]["Plugin"] | components["schemas"]["Vps"])[];
            /**
             * Files
             * @description Your files, which the agent's tools will read for them.
             */
            files: components["schemas"]["ExposedFile"][];
        };
        /** NewPlan */
        NewPlan: {
            /**
             * Name
             * @default Auto-reply
             */
            name: string;
            /** Id */
            id: string;
            /**
             * Owner
             * @description The project that the record belongs to.
             */
            owner: string;
            /** Revision */
            revision: number;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Via
             * @description How another project's record came to be here.
             */
            via?: ("share" | "install") | null;
            /**
             * Channel
             * @enum {string}
             */
            channel: "chat" | "widget" | "email" | "form" | "phone";
            /** Agent */
            agent: string;
            /**
             * Active
             * @default false
             */
            active: boolean;
            /**
             * Armed
             * @description Whether the agent's write tools bind, with nobody watching.
             * @default false
             */
            armed: boolean;
            /**
             * Mode
             * @default auto
             * @enum {string}
             */
            mode: "auto" | "draft";
            /**
             * Daily Budget Usd
             * @default 5
             */
            daily_budget_usd: number | string;
            /**
             * Language
             * @description Where the customer's is unknown. Else the project's.
             */
            language?: ("en" | "es") | null;
            /**
             * Fallback Text
             * @default Sorry, we cannot answer automatically right now. Please try again later.
             */
            fallback_text: string;
            /**
             * Acknowledge
             * @description By mail or webhook, tell a customer that a person will reply.
             * @default true
             */
            acknowledge: boolean;
            /** Escalate To */
            escalate_to?: string | null;
            /** Max Per Sender */
            max_per_sender?: number | null;
            /**
             * Max Per Chat
             * @default 50
             */
            max_per_chat: number;
            /** Max Per Day */
            max_per_day?: number | null;
            /**
             * Wait Seconds
             * @description The quiet that ends a burst of messages.
             * @default 1
             */
            wait_seconds: number;
            /**
             * Accept Files
             * @description Whether anonymous visitors may attach files.
             * @default false
             */
            accept_files: boolean;
            /**
             * Send Files
             * @description Whether the files that tools make reach the customer.
             * @default false
             */
            send_files: boolean;
            /**
             * Secret Version
             * @description Raise it to replace the plan's secret.
             * @default 1
             */
            secret_version: number;
            /** Webhook */
            webhook?: string | null;
            /**
             * Origins
             * @default []
             */
            origins: string[];
            /** Redirect To */
            redirect_to?: string | null;
            /** From */
            from?: string | null;
            /** Forwarded From */
            forwarded_from?: string | null;
            /**
             * Relays
             * @description Mailers that pass on customers' words, naming each in Reply-To.
             * @default []
             */
            relays: string[];
            /**
             * Honeypot
             * @description The form's hidden field, if that is not `website`.
             */
            honeypot?: string | null;
            /** Number */
            number?: string | null;
            /** Transfer Queue */
            transfer_queue?: string | null;
            /**
             * Address
             * @description Where this plan receives mail.
             */
            address?: string | null;
            /**
             * Webhook Secret
             * @description Verifies a chat plan's webhooks.
             */
            webhook_secret?: string | null;
            /**
             * Identity Secret
             * @description Signs a widget visitor's identity.
             */
            identity_secret?: string | null;
        };
        /** NewProject */
        NewProject: {
            /** Name */
            name: string;
            /**
             * Monthly Budget Usd
             * @default 100
             */
            monthly_budget_usd: number | string;
            /**
             * Mail Addresses
             * @description It may send as these.
             * @default []
             */
            mail_addresses: string[];
            /**
             * Phone Numbers
             * @default []
             */
            phone_numbers: string[];
            /**
             * Timezone
             * @default UTC
             */
            timezone: string;
            /**
             * Language
             * @description Of notices, and for customers whose own is unknown.
             * @default en
             * @enum {string}
             */
            language: "en" | "es";
            /**
             * Notify
             * @description Is mailed for plans that have no `escalate_to`.
             */
            notify?: string | null;
            /** Id */
            id: string;
            /**
             * Revision
             * @default 1
             */
            revision: number;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Api Key
             * @description An owner's key. Shown once: null when a request is replayed.
             */
            api_key: string | null;
        };
        /** NewShare */
        NewShare: {
            /** Project */
            project: string;
            /**
             * Via
             * @enum {string}
             */
            via: "share" | "install";
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Files
             * @description Your files, which the agent's tools will read for them.
             */
            files: components["schemas"]["ExposedFile"][];
        };
        /** OfferedTool */
        OfferedTool: {
            /** Name */
            name: string;
            /**
             * Hosted
             * @default false
             */
            hosted: boolean;
            /** Description */
            description?: string | null;
            /**
             * Parameters
             * @description For a hosted tool, its settings.
             */
            parameters?: {
                [key: string]: unknown;
            } | null;
        };
        /**
         * Outcome
         * @description A turn that is still going, or did not complete, and what it has done all the same.
         */
        Outcome: {
            /**
             * Status
             * @enum {string}
             */
            status: "running" | "completed" | "failed" | "cancelled";
            error?: components["schemas"]["RunError"] | null;
            /**
             * Output
             * @default
             */
            output: string;
            /**
             * Tool Calls
             * @default []
             */
            tool_calls: components["schemas"]["ToolCall"][];
            /**
             * Files
             * @default []
             */
            files: string[];
            /**
             * Proposals
             * @default []
             */
            proposals: components["schemas"]["Proposal"][];
        };
        /** Page[Agent] */
        Page_Agent_: {
            /** Items */
            items: components["schemas"]["Agent"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[ApiKey] */
        Page_ApiKey_: {
            /** Items */
            items: components["schemas"]["ApiKey"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[App] */
        Page_App_: {
            /** Items */
            items: components["schemas"]["App"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[Chat] */
        Page_Chat_: {
            /** Items */
            items: components["schemas"]["Chat"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[Check] */
        Page_Check_: {
            /** Items */
            items: components["schemas"]["Check"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[Contact] */
        Page_Contact_: {
            /** Items */
            items: components["schemas"]["Contact"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[Entry] */
        Page_Entry_: {
            /** Items */
            items: components["schemas"]["Entry"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[File] */
        Page_File_: {
            /** Items */
            items: components["schemas"]["File"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[KnowledgeDocument] */
        Page_KnowledgeDocument_: {
            /** Items */
            items: components["schemas"]["KnowledgeDocument"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[KnowledgeSummary] */
        Page_KnowledgeSummary_: {
            /** Items */
            items: components["schemas"]["KnowledgeSummary"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[Listing] */
        Page_Listing_: {
            /** Items */
            items: components["schemas"]["Listing"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[Message] */
        Page_Message_: {
            /** Items */
            items: components["schemas"]["Message"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[ModelListing] */
        Page_ModelListing_: {
            /** Items */
            items: components["schemas"]["ModelListing"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[NamedShare] */
        Page_NamedShare_: {
            /** Items */
            items: components["schemas"]["NamedShare"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[Plan] */
        Page_Plan_: {
            /** Items */
            items: components["schemas"]["Plan"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[Profile] */
        Page_Profile_: {
            /** Items */
            items: components["schemas"]["Profile"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[Project] */
        Page_Project_: {
            /** Items */
            items: components["schemas"]["Project"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[Run] */
        Page_Run_: {
            /** Items */
            items: components["schemas"]["Run"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[Secret] */
        Page_Secret_: {
            /** Items */
            items: components["schemas"]["Secret"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[Served] */
        Page_Served_: {
            /** Items */
            items: components["schemas"]["Served"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[Teammate] */
        Page_Teammate_: {
            /** Items */
            items: components["schemas"]["Teammate"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Page[TrialSummary] */
        Page_TrialSummary_: {
            /** Items */
            items: components["schemas"]["TrialSummary"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** ParsedText */
        ParsedText: {
            /** Document */
            document: unknown;
            /**
             * Lines
             * @description The line of each field, such as `tools[0].name`.
             */
            lines: {
                [key: string]: number;
            };
        };
        /**
         * Place
         * @description Where an argument goes in a request, and how a list or an object is written there.
         */
        Place: {
            /**
             * In
             * @enum {string}
             */
            in: "query" | "header" | "body";
            /**
             * Name
             * @description Its name there, if that is not the argument's.
             */
            name?: string | null;
            /** Style */
            style?: ("form" | "comma" | "spaceDelimited" | "pipeDelimited" | "deepObject" | "json" | "file") | null;
        };
        /** Plan */
        Plan: {
            /**
             * Name
             * @default Auto-reply
             */
            name: string;
            /** Id */
            id: string;
            /**
             * Owner
             * @description The project that the record belongs to.
             */
            owner: string;
            /** Revision */
            revision: number;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Via
             * @description How another project's record came to be here.
             */
            via?: ("share" | "install") | null;
            /**
             * Channel
             * @enum {string}
             */
            channel: "chat" | "widget" | "email" | "form" | "phone";
            /** Agent */
            agent: string;
            /**
             * Active
             * @default false
             */
            active: boolean;
            /**
             * Armed
             * @description Whether the agent's write tools bind, with nobody watching.
             * @default false
             */
            armed: boolean;
            /**
             * Mode
             * @default auto
             * @enum {string}
             */
            mode: "auto" | "draft";
            /**
             * Daily Budget Usd
             * @default 5
             */
            daily_budget_usd: number | string;
            /**
             * Language
             * @description Where the customer's is unknown. Else the project's.
             */
            language?: ("en" | "es") | null;
            /**
             * Fallback Text
             * @default Sorry, we cannot answer automatically right now. Please try again later.
             */
            fallback_text: string;
            /**
             * Acknowledge
             * @description By mail or webhook, tell a customer that a person will reply.
             * @default true
             */
            acknowledge: boolean;
            /** Escalate To */
            escalate_to?: string | null;
            /** Max Per Sender */
            max_per_sender?: number | null;
            /**
             * Max Per Chat
             * @default 50
             */
            max_per_chat: number;
            /** Max Per Day */
            max_per_day?: number | null;
            /**
             * Wait Seconds
             * @description The quiet that ends a burst of messages.
             * @default 1
             */
            wait_seconds: number;
            /**
             * Accept Files
             * @description Whether anonymous visitors may attach files.
             * @default false
             */
            accept_files: boolean;
            /**
             * Send Files
             * @description Whether the files that tools make reach the customer.
             * @default false
             */
            send_files: boolean;
            /**
             * Secret Version
             * @description Raise it to replace the plan's secret.
             * @default 1
             */
            secret_version: number;
            /** Webhook */
            webhook?: string | null;
            /**
             * Origins
             * @default []
             */
            origins: string[];
            /** Redirect To */
            redirect_to?: string | null;
            /** From */
            from?: string | null;
            /** Forwarded From */
            forwarded_from?: string | null;
            /**
             * Relays
             * @description Mailers that pass on customers' words, naming each in Reply-To.
             * @default []
             */
            relays: string[];
            /**
             * Honeypot
             * @description The form's hidden field, if that is not `website`.
             */
            honeypot?: string | null;
            /** Number */
            number?: string | null;
            /** Transfer Queue */
            transfer_queue?: string | null;
            /**
             * Address
             * @description Where this plan receives mail.
             */
            address?: string | null;
        };
        /** PlanChange */
        PlanChange: {
            /** Name */
            name?: string | null;
            /** Channel */
            channel?: ("chat" | "widget" | "email" | "form" | "phone") | null;
            /** Agent */
            agent?: string | null;
            /** Active */
            active?: boolean | null;
            /**
             * Armed
             * @description Whether the agent's write tools bind, with nobody watching.
             */
            armed?: boolean | null;
            /** Mode */
            mode?: ("auto" | "draft") | null;
            /** Daily Budget Usd */
            daily_budget_usd?: number | string | null;
            /**
             * Language
             * @description Where the customer's is unknown. Else the project's.
             */
            language?: ("en" | "es") | null;
            /** Fallback Text */
            fallback_text?: string | null;
            /**
             * Acknowledge
             * @description By mail or webhook, tell a customer that a person will reply.
             */
            acknowledge?: boolean | null;
            /** Escalate To */
            escalate_to?: string | null;
            /** Max Per Sender */
            max_per_sender?: number | null;
            /** Max Per Chat */
            max_per_chat?: number | null;
            /** Max Per Day */
            max_per_day?: number | null;
            /**
             * Wait Seconds
             * @description The quiet that ends a burst of messages.
             */
            wait_seconds?: number | null;
            /**
             * Accept Files
             * @description Whether anonymous visitors may attach files.
             */
            accept_files?: boolean | null;
            /**
             * Send Files
             * @description Whether the files that tools make reach the customer.
             */
            send_files?: boolean | null;
            /**
             * Secret Version
             * @description Raise it to replace the plan's secret.
             */
            secret_version?: number | null;
            /** Webhook */
            webhook?: string | null;
            /** Origins */
            origins?: string[] | null;
            /** Redirect To */
            redirect_to?: string | null;
            /** From */
            from?: string | null;
            /** Forwarded From */
            forwarded_from?: string | null;
            /**
             * Relays
             * @description Mailers that pass on customers' words, naming each in Reply-To.
             */
            relays?: string[] | null;
            /**
             * Honeypot
             * @description The form's hidden field, if that is not `website`.
             */
            honeypot?: string | null;
            /** Number */
            number?: string | null;
            /** Transfer Queue */
            transfer_queue?: string | null;
        } & {
            [key: string]: unknown;
        };
        /** PlanFields */
        PlanFields: {
            /**
             * Name
             * @default Auto-reply
             */
            name: string;
            /**
             * Channel
             * @enum {string}
             */
            channel: "chat" | "widget" | "email" | "form" | "phone";
            /** Agent */
            agent: string;
            /**
             * Active
             * @default false
             */
            active: boolean;
            /**
             * Armed
             * @description Whether the agent's write tools bind, with nobody watching.
             * @default false
             */
            armed: boolean;
            /**
             * Mode
             * @default auto
             * @enum {string}
             */
            mode: "auto" | "draft";
            /**
             * Daily Budget Usd
             * @default 5
             */
            daily_budget_usd: number | string;
            /**
             * Language
             * @description Where the customer's is unknown. Else the project's.
             */
            language?: ("en" | "es") | null;
            /**
             * Fallback Text
             * @default Sorry, we cannot answer automatically right now. Please try again later.
             */
            fallback_text: string;
            /**
             * Acknowledge
             * @description By mail or webhook, tell a customer that a person will reply.
             * @default true
             */
            acknowledge: boolean;
            /** Escalate To */
            escalate_to?: string | null;
            /** Max Per Sender */
            max_per_sender?: number | null;
            /**
             * Max Per Chat
             * @default 50
             */
            max_per_chat: number;
            /** Max Per Day */
            max_per_day?: number | null;
            /**
             * Wait Seconds
             * @description The quiet that ends a burst of messages.
             * @default 1
             */
            wait_seconds: number;
            /**
             * Accept Files
             * @description Whether anonymous visitors may attach files.
             * @default false
             */
            accept_files: boolean;
            /**
             * Send Files
             * @description Whether the files that tools make reach the customer.
             * @default false
             */
            send_files: boolean;
            /**
             * Secret Version
             * @description Raise it to replace the plan's secret.
             * @default 1
             */
            secret_version: number;
            /** Webhook */
            webhook?: string | null;
            /**
             * Origins
             * @default []
             */
            origins: string[];
            /** Redirect To */
            redirect_to?: string | null;
            /** From */
            from?: string | null;
            /** Forwarded From */
            forwarded_from?: string | null;
            /**
             * Relays
             * @description Mailers that pass on customers' words, naming each in Reply-To.
             * @default []
             */
            relays: string[];
            /**
             * Honeypot
             * @description The form's hidden field, if that is not `website`.
             */
            honeypot?: string | null;
            /** Number */
            number?: string | null;
            /** Transfer Queue */
            transfer_queue?: string | null;
        };
        /** PlanSecret */
        PlanSecret: {
            /**
             * Webhook Secret
             * @description Verifies a chat plan's webhooks.
             */
            webhook_secret?: string | null;
            /**
             * Identity Secret
             * @description Signs a widget visitor's identity.
             */
            identity_secret?: string | null;
        };
        /**
         * PlanToday
         * @description How a plan stands in this UTC day.
         */
        PlanToday: {
            /** Max Per Sender */
            max_per_sender: number;
            /** Max Per Chat */
            max_per_chat: number;
            /** Max Per Day */
            max_per_day: number;
            /**
             * Messages
             * @description Counted against `max_per_day`.
             */
            messages: number;
            /** Spent Usd */
            spent_usd: number | string;
            /** Stopped */
            stopped: ("daily_cap" | "daily_budget" | "monthly_budget") | null;
            /**
             * Notifies
             * @description Who is mailed when a chat needs a person. Null is nobody.
             */
            notifies: string | null;
        };
        /**
         * PlanTool
         * @description A tool that a plan adds.
         */
        PlanTool: {
            /**
             * Type
             * @enum {string}
             */
            type: "escalate" | "hang_up";
        };
        /**
         * Plugin
         * @description Each public function of an app.
         */
        Plugin: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "plugin";
            /** App */
            app: string;
        };
        /** Preview */
        Preview: {
            /** Armed */
            armed: boolean;
            /** Model */
            model: string;
            /**
             * Fallback
             * @description Takes the turn if the first call to `model` fails.
             */
            fallback: string | null;
            /**
             * Routing
             * @enum {string}
             */
            routing: "none" | "direct" | "triage";
            /** Agents */
            agents: components["schemas"]["AgentPreview"][];
            /**
             * Assistant
             * @description The project assistant's tools, if the turn is the assistant's.
             */
            assistant: string[];
            /**
             * Told
             * @description What the model is told after its instructions, word for word.
             */
            told: string;
            /**
             * Files
             * @description How each attachment reaches whoever answers.
             */
            files: components["schemas"]["AttachmentPreview"][];
        };
        /** PreviewInput */
        PreviewInput: {
            /** Input */
            input?: string | null;
            /**
             * Audio
             * @description A file, in place of `input`.
             */
            audio?: string | null;
            /**
             * Files
             * @description Uploaded files to attach.
             * @default []
             */
            files: string[];
            /**
             * Chat
             * @description Without it, the run starts a chat.
             */
            chat?: string | null;
            /**
             * Agents
             * @description Naming an agent arms it.
             * @default []
             */
            agents: string[];
            /**
             * Agent Mode
             * @description With nobody named: consider every agent, and arm none.
             * @default false
             */
            agent_mode: boolean;
            /** @description In place of `input`. */
            suggestion?: components["schemas"]["ClickedSuggestion"] | null;
            /** Model */
            model?: string | null;
            /**
             * Stream
             * @default false
             */
            stream: boolean;
            /**
             * Plan
             * @description Preview this plan's auto-reply instead.
             */
            plan?: string | null;
            /**
             * Contact
             * @description With `plan`: as if this contact were the proven sender.
             */
            contact?: string | null;
        };
        /** Profile */
        Profile: {
            /** Name */
            name: string;
            /** Id */
            id: string;
            /**
             * Owner
             * @description The project that the record belongs to.
             */
            owner: string;
            /** Revision */
            revision: number;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Via
             * @description How another project's record came to be here.
             */
            via?: ("share" | "install") | null;
            /** Model */
            model?: string | null;
            /**
             * Instructions
             * @default
             */
            instructions: string;
        };
        /** ProfileChange */
        ProfileChange: {
            /** Name */
            name?: string | null;
            /** Model */
            model?: string | null;
            /** Instructions */
            instructions?: string | null;
        } & {
            [key: string]: unknown;
        };
        /** ProfileFields */
        ProfileFields: {
            /** Name */
            name: string;
            /** Model */
            model?: string | null;
            /**
             * Instructions
             * @default
             */
            instructions: string;
        };
        /**
         * Progress
         * @description How far one way of reading a file has got. Both are ids of contents, which sort by age.
         */
        Progress: {
            /**
             * Good
             * @description The newest content that could be read.
             */
            good?: string | null;
            /**
             * Tried
             * @description Those after `good`, up to this one, could not.
             */
            tried?: string | null;
        };
        /** Project */
        Project: {
            /** Name */
            name: string;
            /**
             * Monthly Budget Usd
             * @default 100
             */
            monthly_budget_usd: number | string;
            /**
             * Mail Addresses
             * @description It may send as these.
             * @default []
             */
            mail_addresses: string[];
            /**
             * Phone Numbers
             * @default []
             */
            phone_numbers: string[];
            /**
             * Timezone
             * @default UTC
             */
            timezone: string;
            /**
             * Language
             * @description Of notices, and for customers whose own is unknown.
             * @default en
             * @enum {string}
             */
            language: "en" | "es";
            /**
             * Notify
             * @description Is mailed for plans that have no `escalate_to`.
             */
            notify?: string | null;
            /** Id */
            id: string;
            /**
             * Revision
             * @default 1
             */
            revision: number;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
        };
        /** ProjectChange */
        ProjectChange: {
            /** Name */
            name?: string | null;
            /** Monthly Budget Usd */
            monthly_budget_usd?: number | string | null;
            /** Mail Addresses */
            mail_addresses?: string[] | null;
            /** Phone Numbers */
            phone_numbers?: string[] | null;
        };
        /** ProjectInput */
        ProjectInput: {
            /** Name */
            name: string;
            /**
             * Monthly Budget Usd
             * @default 100
             */
            monthly_budget_usd: number | string;
            /**
             * Mail Addresses
             * @description It may send as these.
             * @default []
             */
            mail_addresses: string[];
            /**
             * Phone Numbers
             * @default []
             */
            phone_numbers: string[];
        };
        /**
         * ProjectSettings
         * @description What a project's owners set.
         */
        ProjectSettings: {
            /**
             * Timezone
             * @default UTC
             */
            timezone: string;
            /**
             * Language
             * @description Of notices, and for customers whose own is unknown.
             * @default en
             * @enum {string}
             */
            language: "en" | "es";
            /**
             * Notify
             * @description Is mailed for plans that have no `escalate_to`.
             */
            notify?: string | null;
        };
        /**
         * Proposal
         * @description A change that the assistant may not make. A person applies it, which sends this request.
         */
        Proposal: {
            /** Reason */
            reason: string;
            /**
             * Method
             * @enum {string}
             */
            method: "POST" | "PATCH";
            /** Path */
            path: string;
            /** Body */
            body: {
                [key: string]: unknown;
            };
            /** If Match */
            if_match?: string | null;
            /**
             * Applied
             * @description The id of the record that applying it made or changed.
             */
            applied?: string | null;
        };
        /** Publish */
        Publish: {
            /** Agent */
            agent: string;
        };
        /** Rated */
        Rated: {
            /**
             * Visitor
             * @description The token of an earlier `accepted` event.
             */
            visitor?: string | null;
            /**
             * Identity
             * @description A JWT that the site signed.
             */
            identity?: string | null;
            /**
             * Language
             * @description Theirs, such as es-MX, for Toolroll's own notices.
             */
            language?: string | null;
            /** Message */
            message: string;
            /** Rating */
            rating: ("good" | "bad") | null;
        };
        /**
         * Ratings
         * @description Answers, by the rating that each has now.
         */
        Ratings: {
            /** Good */
            good: number;
            /** Bad */
            bad: number;
        };
        /**
         * Reading
         * @description What became of a source. After a bad replacement it has an error, and still the last good content.
         */
        Reading: {
            /** File */
            file: string;
            /**
             * Use
             * @enum {string}
             */
            use: "file_search" | "table";
            /** Sheet */
            sheet?: string | null;
            /**
             * Name
             * @default
             */
            name: string;
            /**
             * Content
             * @description The file's content that is being answered from.
             */
            content?: string | null;
            /** Stored As */
            stored_as?: string | null;
            /** Error */
            error?: string | null;
            /** Note */
            note?: string | null;
            /** Pages */
            pages?: number | null;
            /** Rows */
            rows?: number | null;
            /**
             * Columns
             * @description A table's columns, as the model is told them.
             */
            columns?: string | null;
            /**
             * Personal Columns
             * @description A table's first few columns that hold e-mail addresses or phone numbers.
             */
            personal_columns?: string[] | null;
            /**
             * Reader Version
             * @description If it is not the latest, the step reads again.
             */
            reader_version?: number | null;
        };
        /** ReadingProgress */
        ReadingProgress: {
            /**
             * Stage
             * @enum {string}
             */
            stage: "files" | "pages" | "embedding";
            /** Done */
            done: number;
            /**
             * Total
             * @description For pages, it grows as links are found.
             */
            total: number;
        };
        /**
         * ReasoningItem
         * @description Another model's, and of no use to this one.
         */
        ReasoningItem: {
            /**
             * Type
             * @constant
             */
            type: "reasoning";
        };
        /** Receipt */
        Receipt: {
            /**
             * Status
             * @default received
             * @constant
             */
            status: "received";
            /**
             * Text
             * @description What happens next, for the customer to read.
             */
            text: string;
            /**
             * Language
             * @description Of `text`.
             * @enum {string}
             */
            language: "en" | "es";
            /**
             * As Expected
             * @description False if `text` is more than thanks, and must be shown.
             */
            as_expected: boolean;
        };
        /** RecordedResult */
        RecordedResult: {
            /**
             * Arguments
             * @description It answers only a call that has these.
             * @default {}
             */
            arguments: {
                [key: string]: unknown;
            };
            /** Output */
            output: string;
        };
        /**
         * Refresh
         * @description How what a server offers now differs from what its entry had.
         */
        Refresh: {
            /** Added */
            added: components["schemas"]["ServerTool"][];
            /** Changed */
            changed: components["schemas"]["ChangedTool"][];
            /** Removed */
            removed: components["schemas"]["ServerTool"][];
            /** Left Out */
            left_out: components["schemas"]["LeftOut"][];
            /**
             * Differs
             * @description Whether accepting it changes the entry.
             */
            differs: boolean;
            /**
             * Digest
             * @description Send this back to accept exactly what is shown here.
             */
            digest: string;
            /**
             * Revision
             * @description The agent's, afterwards.
             */
            revision: number;
        };
        /** Replies */
        Replies: {
            /**
             * With A Person
             * @description The next answer will be a person's.
             */
            with_a_person: boolean;
            /**
             * Address
             * @description Where a person's answers are also mailed.
             */
            address: string | null;
            /** Can Leave Address */
            can_leave_address: boolean;
            /** Items */
            items: components["schemas"]["Shown"][];
            /** After */
            after: number;
            /** More */
            more: boolean;
        };
        /** Report */
        Report: {
            /**
             * From
             * Format: date
             */
            from: string;
            /**
             * To
             * Format: date
             */
            to: string;
            /** Timezone */
            timezone: string;
            /**
             * Counted Since
             * @description The day of the project's first counted conversation.
             */
            counted_since: string | null;
            total: components["schemas"]["Figures"];
            /**
             * Days
             * @description Every day of the period.
             */
            days: components["schemas"]["DayFigures"][];
        };
        /** ResponseFormat */
        ResponseFormat: {
            /**
             * Type
             * @enum {string}
             */
            type: "text" | "json_object" | "json_schema";
            /**
             * @default {
             *       "schema": {
             *         "type": "object"
             *       },
             *       "strict": false
             *     }
             */
            json_schema: components["schemas"]["AnswerSchema"];
        };
        /** ResponseRequest */
        ResponseRequest: {
            /**
             * Model
             * @description An agent's id or name.
             */
            model: string;
            /**
             * Stream
             * @default false
             */
            stream: boolean | null;
            /** Tools */
            tools?: unknown[] | null;
            /** Input */
            input: string | (components["schemas"]["ReasoningItem"] | components["schemas"]["InputItem"])[];
            /** Instructions */
            instructions?: string | null;
            /** Previous Response Id */
            previous_response_id?: string | null;
            text?: components["schemas"]["TextOptions"] | null;
            /** Metadata */
            metadata?: {
                [key: string]: string;
            } | null;
            /** Background */
            background?: false | null;
            /** Conversation */
            conversation?: null;
            /** Prompt */
            prompt?: null;
        };
        /** Restore */
        Restore: {
            /** Revision */
            revision: number;
        };
        /** Resumed */
        Resumed: {
            /**
             * Visitor
             * @description Null if they have no conversation yet.
             */
            visitor: string | null;
        };
        /**
         * Revision
         * @description An entry, and beside it each field of the record as it then stood.
         */
        Revision: {
            /** Revision */
            revision: number;
            /**
             * At
             * Format: date-time
             */
            at: string;
            /** User */
            user: string;
            /**
             * Source
             * @enum {string}
             */
            source: "api" | "studio" | "restore" | "assistant" | "plugin" | "channel";
            /**
             * Changes
             * @description Empty for the entry that created the record.
             */
            changes: {
                [key: string]: unknown;
            }[];
        } & {
            [key: string]: unknown;
        };
        /** Run */
        Run: {
            /** Id */
            id: string;
            /** Chat */
            chat: string;
            /**
             * User
             * @description For an auto-reply, the plan's id.
             */
            user: string;
            /**
             * Channel
             * @default api
             */
            channel: string;
            /**
             * Status
             * @default running
             * @enum {string}
             */
            status: "running" | "completed" | "failed" | "cancelled";
            /** Agent */
            agent: string | null;
            /**
             * Revision
             * @description The agent's. Null if a trial ran an unsaved edit.
             */
            revision?: number | null;
            /** Model */
            model: string;
            /** Armed */
            armed: boolean;
            /**
             * Output
             * @default
             */
            output: string;
            /**
             * Citations
             * @default []
             */
            citations: components["schemas"]["Citation"][];
            /**
             * Files
             * @description What its tools made, and a spoken answer.
             * @default []
             */
            files: string[];
            /**
             * Proposals
             * @default []
             */
            proposals: components["schemas"]["Proposal"][];
            /**
             * Tool Calls
             * @default []
             */
            tool_calls: components["schemas"]["ToolCall"][];
            /**
             * Withheld
             * @default []
             */
            withheld: components["schemas"]["Withheld"][];
            /**
             * Steps
             * @default []
             */
            steps: components["schemas"]["RunStep"][];
            /**
             * @default {
             *       "input_tokens": 0,
             *       "output_tokens": 0,
             *       "cost_usd": "0"
             *     }
             */
            usage: components["schemas"]["Usage"];
            error?: components["schemas"]["RunError"] | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Finished At */
            finished_at?: string | null;
            /**
             * Text Removed
             * @description By deleting its chat, or erasing a contact.
             * @default false
             */
            text_removed: boolean;
        };
        /** RunError */
        RunError: {
            /** Code */
            code: string;
            /** Message */
            message: string;
        };
        /** RunRequest */
        RunRequest: {
            /** Input */
            input?: string | null;
            /**
             * Audio
             * @description A file, in place of `input`.
             */
            audio?: string | null;
            /**
             * Files
             * @description Uploaded files to attach.
             * @default []
             */
            files: string[];
            /**
             * Chat
             * @description Without it, the run starts a chat.
             */
            chat?: string | null;
            /**
             * Agents
             * @description Naming an agent arms it.
             * @default []
             */
            agents: string[];
            /**
             * Agent Mode
             * @description With nobody named: consider every agent, and arm none.
             * @default false
             */
            agent_mode: boolean;
            /** @description In place of `input`. */
            suggestion?: components["schemas"]["ClickedSuggestion"] | null;
            /** Model */
            model?: string | null;
            /**
             * Stream
             * @default false
             */
            stream: boolean;
        };
        /**
         * RunStep
         * @description One request to a provider, or one call of a tool. It holds nothing that anybody said.
         */
        RunStep: {
            /**
             * Input Tokens
             * @default 0
             */
            input_tokens: number;
            /**
             * Output Tokens
             * @default 0
             */
            output_tokens: number;
            /**
             * Cost Usd
             * @default 0
             */
            cost_usd: number | string;
            /**
             * Type
             * @enum {string}
             */
            type: "model" | "tool";
            /**
             * Name
             * @description The model's code, or the tool's name.
             */
            name: string;
            /** Agent */
            agent?: string | null;
            /** Purpose */
            purpose?: ("answer" | "routing" | "image" | "transcription" | "configuring" | "creating_image" | "embedding" | "judging") | null;
            /**
             * Start Ms
             * @description After the run's `created_at`.
             */
            start_ms: number;
            /**
             * Duration Ms
             * @description Null while it is under way.
             */
            duration_ms?: number | null;
            /**
             * First Word Ms
             * @description After the step's own start.
             */
            first_word_ms?: number | null;
            /**
             * Error
             * @description The code of its failure.
             */
            error?: string | null;
            /**
             * Repeat
             * @description How it follows on a call that failed.
             */
            repeat?: ("retry" | "fallback" | "shortened") | null;
            /**
             * During
             * @description The index of the step within which it happened.
             */
            during?: number | null;
            /**
             * Tool Call
             * @description Its index in the run's `tool_calls`.
             */
            tool_call?: number | null;
            /** Ledger Row */
            ledger_row?: string | null;
        };
        /**
         * Said
         * @description A customer's message is put to the agent, unless an answer follows it: then both are history.
         */
        Said: {
            /**
             * Role
             * @default user
             * @enum {string}
             */
            role: "user" | "assistant";
            /** Text */
            text: string;
            /** Files */
            files?: string[] | null;
            /** Tool Calls */
            tool_calls?: components["schemas"]["ToolCall"][] | null;
        };
        /** SearchRequest */
        SearchRequest: {
            /** Query */
            query: string;
        };
        /** SearchResult */
        SearchResult: {
            /** Items */
            items: components["schemas"]["FoundPassage"][];
            /**
             * Words Only
             * @description Why this search did not also go by meaning.
             */
            words_only: string | null;
        };
        /** Searched */
        Searched: {
            /** Chats */
            chats: number;
            /**
             * Back To
             * @description The last activity of the oldest chat that was read.
             */
            back_to: string | null;
            /**
             * Complete
             * @description If false, older chats were not read. Go on with `next_cursor`.
             */
            complete: boolean;
        };
        /** Secret */
        Secret: {
            /** Name */
            name: string;
            /** Hosts */
            hosts: string[];
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
        };
        /** SecretInput */
        SecretInput: {
            /**
             * Value
             * Format: password
             */
            value: string;
            /** Hosts */
            hosts: string[];
        };
        /**
         * Sender
         * @description A customer who need not be a stored contact.
         */
        Sender: {
            /** Name */
            name?: string | null;
            /** Email */
            email?: string | null;
            /** Phone */
            phone?: string | null;
            /**
             * Proven
             * @default true
             */
            proven: boolean;
        };
        /**
         * Sent
         * @description Each number is an index into one of the trace's lists.
         */
        Sent: {
            /**
             * Instructions
             * @description In `texts`. Null for another project's agent.
             */
            instructions: number | null;
            /**
             * Briefing
             * @description In `texts`.
             */
            briefing: number;
            /** Messages */
            messages: number[];
            /** Tools */
            tools: number[];
            /**
             * Must Answer
             * @description The turn was at its limit, so no tool could be called.
             */
            must_answer: boolean;
        };
        /** SentFile */
        SentFile: {
            /**
             * File Id
             * @description A file that was uploaded to Toolroll.
             */
            file_id?: string | null;
            /** File Data */
            file_data?: string | null;
            /** File Url */
            file_url?: string | null;
            /** Image Url */
            image_url?: string | null;
            /** Filename */
            filename?: string | null;
        };
        /** Served */
        Served: {
            /** Code */
            code: string;
            /**
             * Kind
             * @enum {string}
             */
            kind: "text" | "image" | "transcription" | "speech" | "embedding";
            /** Provider */
            provider: string;
            /**
             * Api
             * @enum {string}
             */
            api: "responses" | "chat" | "bedrock";
            /** Provider Id */
            provider_id: string;
            /** Served */
            served: boolean | null;
            /** Error */
            error: string | null;
        };
        /**
         * ServerTool
         * @description In the server's own words.
         */
        ServerTool: {
            /** Name */
            name: string;
            /** Description */
            description: string;
            /** Parameters */
            parameters: {
                [key: string]: unknown;
            };
        };
        /** ShareInput */
        ShareInput: {
            /** Project */
            project: string;
        };
        /**
         * SharedFile
         * @description A file as a customer is shown it.
         */
        SharedFile: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Size */
            size: number;
            /**
             * Url
             * @description Downloads it, without a key. The widget's is relative to the API's URL.
             */
            url: string;
        };
        /** Shown */
        Shown: {
            /** Id */
            id: string;
            /** Role */
            role: string;
            /** Text */
            text: string;
            /**
             * At
             * Format: date-time
             */
            at: string;
            /**
             * Notice
             * @description It says what happens next, and is no answer.
             */
            notice: boolean;
            /** Rating */
            rating: ("good" | "bad") | null;
            /** Files */
            files: components["schemas"]["SharedFile"][];
            /** Citations */
            citations: components["schemas"]["Source"][];
        };
        /** Skipped */
        Skipped: {
            /** Operation */
            operation: string;
            /**
             * Code
             * @description With `no_server`, it can be imported if you give `server`.
             * @enum {string}
             */
            code: "no_server" | "unusable";
            /** Reason */
            reason: string;
        };
        /** Source */
        Source: {
            /** Title */
            title: string;
            /** Url */
            url: string;
        };
        /** StaffPost */
        StaffPost: {
            /** Text */
            text?: string | null;
            /**
             * Draft
             * @description Send this draft, or `text` in its place, and do not take over.
             */
            draft?: string | null;
            /**
             * Files
             * @description Uploads for this chat, or files that the key may read. Without it, a draft goes with its own files if the plan has `send_files`.
             */
            files?: string[] | null;
            /**
             * Note
             * @description For staff alone. Neither the customer nor a model sees it.
             * @default false
             */
            note: boolean;
            /**
             * Seen
             * @description The `position` of the last message that you have read. A newer one makes this a 409.
             */
            seen?: number | null;
        };
        /** Standing */
        Standing: {
            /**
             * With A Person
             * @description The next answer will be a person's.
             */
            with_a_person: boolean;
            /**
             * Address
             * @description Where a person's answers are also mailed.
             */
            address: string | null;
            /** Can Leave Address */
            can_leave_address: boolean;
        };
        /** Step */
        Step: {
            /**
             * Name
             * @enum {string}
             */
            name: "configuring" | "reading_files" | "creating_image";
            /**
             * Status
             * @default pending
             * @enum {string}
             */
            status: "pending" | "running" | "done" | "skipped" | "failed";
            /** Error */
            error?: string | null;
        };
        /** StudioDocument */
        StudioDocument: {
            /**
             * Fields
             * @description The record without its read-only fields.
             */
            fields: {
                [key: string]: unknown;
            };
            /** Yaml */
            yaml: string;
            /**
             * Sticky
             * @description Fields that keep their value if a PUT leaves them out.
             */
            sticky: string[];
        };
        /** StudioInput */
        StudioInput: {
            /**
             * Collection
             * @enum {string}
             */
            collection: "chats" | "apps" | "contacts" | "agents" | "profiles" | "plans";
            /** Record */
            record: {
                [key: string]: unknown;
            };
        };
        /** StudioText */
        StudioText: {
            /**
             * Format
             * @enum {string}
             */
            format: "yaml" | "json";
            /** Text */
            text: string;
        };
        /**
         * Synced
         * @description Where a file is in the folder that it is kept in step with.
         */
        Synced: {
            /**
             * Path
             * @description With a leading /, no sync deletes it.
             */
            path: string;
            /**
             * Sha256
             * @description As its sender gave it. It is not checked.
             */
            sha256?: string | null;
        };
        /**
         * Table
         * @description Read-only SQL over one spreadsheet.
         */
        Table: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "table";
            /** Name */
            name: string;
            /** File */
            file: string;
            /** Sheet */
            sheet?: string | null;
            /**
             * Bind
             * @description By column: only the rows that hold this field of the proven sender.
             */
            bind?: {
                [key: string]: "contact.id" | "contact.name" | "contact.email" | "contact.phone";
            } | null;
            /**
             * Public
             * @description Any customer may read it, although it has e-mail addresses or phone numbers.
             */
            public?: boolean | null;
        };
        /** Taught */
        Taught: {
            file: components["schemas"]["File"];
            check: components["schemas"]["Check"];
        };
        /** Teammate */
        Teammate: {
            /** User */
            user: string;
            /**
             * Is Mailed
             * @description Whether a key of theirs has an `email`.
             */
            is_mailed: boolean;
        };
        /**
         * Terms
         * @description All that consent to an agent covers.
         */
        Terms: {
            /** Tools */
            tools: components["schemas"]["ToolAccount"][];
            /** Instructions */
            instructions: string;
            /** Suggestions */
            suggestions: string[];
        };
        /** TextFormat */
        TextFormat: {
            /**
             * Schema
             * @default {
             *       "type": "object"
             *     }
             */
            schema: {
                [key: string]: unknown;
            };
            /** Description */
            description?: string | null;
            /**
             * Strict
             * @default false
             */
            strict: boolean | null;
            /**
             * Type
             * @enum {string}
             */
            type: "text" | "json_object" | "json_schema";
        };
        /** TextOptions */
        TextOptions: {
            format?: components["schemas"]["TextFormat"] | null;
        };
        /** TextPart */
        TextPart: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "refusal" | "text";
            /**
             * Text
             * @default
             */
            text: string;
            /**
             * Refusal
             * @default
             */
            refusal: string;
        };
        /** ToolAccount */
        ToolAccount: {
            /** Tool */
            tool: components["schemas"]["WebSearch"] | components["schemas"]["FileSearch"] | components["schemas"]["Table"] | components["schemas"]["CodeInterpreter"] | components["schemas"]["ImageGeneration"] | components["schemas"]["Mcp"] | components["schemas"]["Http"] | components["schemas"]["Plugin"] | components["schemas"]["Vps"];
            /** Says */
            says: string;
            /**
             * Hosts
             * @default []
             */
            hosts: string[];
            /**
             * Secrets
             * @default []
             */
            secrets: string[];
            /**
             * Permissions
             * @default []
             */
            permissions: string[];
            /** Code */
            code?: string | null;
        };
        /** ToolCall */
        ToolCall: {
            /** Call Id */
            call_id: string;
            /** Tool */
            tool: string;
            /**
             * Arguments
             * @description Text only if the model sent no JSON object.
             */
            arguments: {
                [key: string]: unknown;
            } | string;
            /**
             * Output
             * @description Null until the tool has returned.
             */
            output?: string | null;
        };
        /** Trace */
        Trace: {
            /** Steps */
            steps: components["schemas"]["TraceStep"][];
            /** Texts */
            texts: string[];
            /** Messages */
            messages: components["schemas"]["TraceMessage"][];
            /** Tools */
            tools: components["schemas"]["OfferedTool"][];
            /** Passages */
            passages: components["schemas"]["TracePassage"][];
            /**
             * Cut
             * @description It was too large, so its longest texts end in a mark.
             * @default false
             */
            cut: boolean;
            /** Run */
            run: string;
            /** Agent */
            agent: string | null;
            /** Revision */
            revision: number | null;
            /**
             * Expires At
             * Format: date-time
             */
            expires_at: string;
        };
        /** TraceMessage */
        TraceMessage: {
            /**
             * Role
             * @enum {string}
             */
            role: "user" | "assistant" | "tool";
            /** Parts */
            parts: components["schemas"]["TracePart"][];
        };
        /** TracePart */
        TracePart: {
            /**
             * Type
             * @enum {string}
             */
            type: "text" | "commentary" | "call" | "result" | "file" | "image" | "sound";
            /**
             * Text
             * @description For a `call`, its arguments.
             */
            text?: string | null;
            /**
             * Name
             * @description Of the tool, or of the file.
             */
            name?: string | null;
            /** Call Id */
            call_id?: string | null;
            /** File */
            file?: string | null;
            /**
             * Bytes
             * @description Of an image or a sound, as the model got or gave it.
             */
            bytes?: number | null;
            /**
             * Hidden
             * @description Why a `file` has no `text`.
             */
            hidden?: ("deleted" | "replaced" | "holds_a_secret") | null;
        };
        /** TracePassage */
        TracePassage: {
            /** Title */
            title: string;
            /** Url */
            url?: string | null;
            /** File */
            file?: string | null;
            /** Page */
            page?: number | null;
            /**
             * Used
             * @description False for what a search found and the answer did not draw on.
             * @default true
             */
            used: boolean;
            /**
             * Ref
             * @description The number by which the model knew it.
             */
            ref: number;
            /** Text */
            text: string;
        };
        /** TraceStep */
        TraceStep: {
            /**
             * Input Tokens
             * @default 0
             */
            input_tokens: number;
            /**
             * Output Tokens
             * @default 0
             */
            output_tokens: number;
            /**
             * Cost Usd
             * @default 0
             */
            cost_usd: number | string;
            /**
             * Type
             * @enum {string}
             */
            type: "model" | "tool";
            /**
             * Name
             * @description The model's code, or the tool's name.
             */
            name: string;
            /** Agent */
            agent?: string | null;
            /** Purpose */
            purpose?: ("answer" | "routing" | "image" | "transcription" | "configuring" | "creating_image" | "embedding" | "judging") | null;
            /**
             * Start Ms
             * @description After the run's `created_at`.
             */
            start_ms: number;
            /**
             * Duration Ms
             * @description Null while it is under way.
             */
            duration_ms?: number | null;
            /**
             * First Word Ms
             * @description After the step's own start.
             */
            first_word_ms?: number | null;
            /**
             * Error
             * @description The code of its failure.
             */
            error?: string | null;
            /**
             * Repeat
             * @description How it follows on a call that failed.
             */
            repeat?: ("retry" | "fallback" | "shortened") | null;
            /**
             * During
             * @description The index of the step within which it happened.
             */
            during?: number | null;
            /**
             * Tool Call
             * @description Its index in the run's `tool_calls`.
             */
            tool_call?: number | null;
            /** Ledger Row */
            ledger_row?: string | null;
            sent?: components["schemas"]["Sent"] | null;
            /**
             * Reply
             * @description In `messages`. Of a call that failed, the text so far.
             */
            reply?: number | null;
            /**
             * Handed To
             * @description The name of the agent that the router chose.
             */
            handed_to?: string | null;
            /** Error Message */
            error_message?: string | null;
            /** Arguments */
            arguments?: {
                [key: string]: unknown;
            } | string | null;
            /** Output */
            output?: string | null;
            /**
             * Passages
             * @description In `passages`, the best first.
             */
            passages?: number[] | null;
        };
        /** Trial */
        Trial: {
            /** Checks */
            checks: number;
            /** Conversations */
            conversations: number;
            /** Turns */
            turns: number;
            /** Likely Cost Usd */
            likely_cost_usd: number | string;
            /** Id */
            id: string;
            /** Owner */
            owner: string;
            /** Agent */
            agent: string | null;
            /**
             * Revision
             * @description Of the saved agent, when the trial began.
             */
            revision: number | null;
            /**
             * Changed
             * @description The fields that the edit moves.
             */
            changed: string[];
            /**
             * Apps
             * @description The names of the unsaved apps that were tried.
             * @default []
             */
            apps: string[];
            /**
             * Without
             * @description How many files of knowledge bases were left out.
             * @default 0
             */
            without: number;
            /** Repeat */
            repeat: number;
            /** Compare */
            compare: boolean;
            /** Max Cost Usd */
            max_cost_usd: number | string;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Passed
             * @default 0
             */
            passed: number;
            /**
             * Unrecorded
             * @description Of `passed`, those that made a call with no recorded result.
             * @default 0
             */
            unrecorded: number;
            /**
             * Failed
             * @default 0
             */
            failed: number;
            /**
             * Errors
             * @default 0
             */
            errors: number;
            /**
             * Answered
             * @default 0
             */
            answered: number;
            /**
             * Worse
             * @description With `compare`: checks that passed before the edit and fail after it.
             * @default 0
             */
            worse: number;
            /**
             * Better
             * @default 0
             */
            better: number;
            /**
             * Status
             * @default running
             * @enum {string}
             */
            status: "running" | "completed" | "cancelled" | "failed";
            /**
             * Unread
             * @description Files of the edit that could not be read, each with why.
             * @default []
             */
            unread: string[];
            /** Finished At */
            finished_at?: string | null;
            /**
             * Cost Usd
             * @description Of its rows in the ledger.
             */
            cost_usd: number | string;
            /** @description Why items were skipped. */
            stopped: components["schemas"]["Finding"] | null;
            /**
             * Of An Edit
             * @description It tried something that was not saved when it began.
             */
            of_an_edit: boolean;
            /**
             * Differs
             * @description Where the agent, as it is saved now, is not what was tried.
             */
            differs: ("instructions" | "model" | "tools" | "apps" | "files" | "knowledge")[];
            /**
             * Is Current
             * @description The agent is saved, and differs in `knowledge` at most.
             */
            is_current: boolean;
            /** Done */
            done: number;
            /**
             * Pass Rate
             * @description Of the checks with a verdict, those that passed every time.
             */
            pass_rate: number | null;
            /**
             * All Passed
             * @description It completed, and nothing failed, erred or was skipped.
             */
            all_passed: boolean;
            /**
             * Items
             * @description Each with its last turn alone, shortened.
             */
            items: components["schemas"]["TrialItem"][];
        };
        /** TrialInput */
        TrialInput: {
            /**
             * Agent
             * @description Without it, `changes` is a whole agent that is not saved.
             */
            agent?: string | null;
            /**
             * Changes
             * @description An unsaved edit, as PATCH would take it.
             */
            changes?: {
                [key: string]: unknown;
            } | null;
            /**
             * Checks
             * @description By default, all the agent's.
             */
            checks?: (string | components["schemas"]["UnsavedCheck"])[] | null;
            /**
             * Repeat
             * @description A check must pass every time.
             * @default 1
             */
            repeat: number;
            /**
             * Replay
             * @description How many of its latest conversations.
             * @default 0
             */
            replay: number;
            /**
             * Compare
             * @description Also run each check once on the agent as it is saved.
             * @default false
             */
            compare: boolean;
            /**
             * Max Cost Usd
             * @default 2
             */
            max_cost_usd: number | string;
            /**
             * Apps
             * @description Unsaved apps, by the id used.
             * @default {}
             */
            apps: {
                [key: string]: components["schemas"]["AppFields"];
            };
            /**
             * Without
             * @description Files not to be found.
             * @default []
             */
            without: string[];
        };
        /** TrialItem */
        TrialItem: {
            /** Index */
            index: number;
            /** Name */
            name: string;
            /** Check */
            check?: string | null;
            /**
             * Chat
             * @description The conversation that is replayed.
             */
            chat?: string | null;
            /**
             * Status
             * @default pending
             */
            status: ("pending" | "skipped") | ("passed" | "failed" | "error" | "answered");
            /**
             * Passed
             * @description Null unless the check passed or failed.
             */
            passed?: boolean | null;
            /** Reason */
            reason?: string | null;
            /**
             * Run
             * @description The last run of `after`.
             */
            run?: string | null;
            /**
             * Attempts
             * @default 0
             */
            attempts: number;
            /**
             * Passes
             * @default 0
             */
            passes: number;
            /**
             * Unrecorded
             * @default []
             */
            unrecorded: string[];
            /** @description On the saved agent; for a replay, what really happened. */
            before?: components["schemas"]["Attempt"] | null;
            /** @description The first attempt that failed, or else the first. */
            after?: components["schemas"]["Attempt"] | null;
            /**
             * Erased
             * @default false
             */
            erased: boolean;
        };
        /** TrialSummary */
        TrialSummary: {
            /** Checks */
            checks: number;
            /** Conversations */
            conversations: number;
            /** Turns */
            turns: number;
            /** Likely Cost Usd */
            likely_cost_usd: number | string;
            /** Id */
            id: string;
            /** Owner */
            owner: string;
            /** Agent */
            agent: string | null;
            /**
             * Revision
             * @description Of the saved agent, when the trial began.
             */
            revision: number | null;
            /**
             * Changed
             * @description The fields that the edit moves.
             */
            changed: string[];
            /**
             * Apps
             * @description The names of the unsaved apps that were tried.
             * @default []
             */
            apps: string[];
            /**
             * Without
             * @description How many files of knowledge bases were left out.
             * @default 0
             */
            without: number;
            /** Repeat */
            repeat: number;
            /** Compare */
            compare: boolean;
            /** Max Cost Usd */
            max_cost_usd: number | string;
            /** Created By */
            created_by: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Passed
             * @default 0
             */
            passed: number;
            /**
             * Unrecorded
             * @description Of `passed`, those that made a call with no recorded result.
             * @default 0
             */
            unrecorded: number;
            /**
             * Failed
             * @default 0
             */
            failed: number;
            /**
             * Errors
             * @default 0
             */
            errors: number;
            /**
             * Answered
             * @default 0
             */
            answered: number;
            /**
             * Worse
             * @description With `compare`: checks that passed before the edit and fail after it.
             * @default 0
             */
            worse: number;
            /**
             * Better
             * @default 0
             */
            better: number;
            /**
             * Status
             * @default running
             * @enum {string}
             */
            status: "running" | "completed" | "cancelled" | "failed";
            /**
             * Unread
             * @description Files of the edit that could not be read, each with why.
             * @default []
             */
            unread: string[];
            /** Finished At */
            finished_at?: string | null;
            /**
             * Cost Usd
             * @description Of its rows in the ledger.
             */
            cost_usd: number | string;
            /** @description Why items were skipped. */
            stopped: components["schemas"]["Finding"] | null;
            /**
             * Of An Edit
             * @description It tried something that was not saved when it began.
             */
            of_an_edit: boolean;
            /**
             * Differs
             * @description Where the agent, as it is saved now, is not what was tried.
             */
            differs: ("instructions" | "model" | "tools" | "apps" | "files" | "knowledge")[];
            /**
             * Is Current
             * @description The agent is saved, and differs in `knowledge` at most.
             */
            is_current: boolean;
            /** Done */
            done: number;
            /**
             * Pass Rate
             * @description Of the checks with a verdict, those that passed every time.
             */
            pass_rate: number | null;
            /**
             * All Passed
             * @description It completed, and nothing failed, erred or was skipped.
             */
            all_passed: boolean;
        };
        /** TrialTurn */
        TrialTurn: {
            /** Question */
            question: string;
            /** Answer */
            answer: string;
            /** Run */
            run?: string | null;
            /**
             * Calls
             * @description The tools that were called. The run has their arguments.
             * @default []
             */
            calls: string[];
            /**
             * Handed Over
             * @default false
             */
            handed_over: boolean;
            /**
             * By A Person
             * @default false
             */
            by_a_person: boolean;
        };
        /**
         * Tried
         * @description With the secret hidden wherever it appears.
         */
        Tried: {
            request: components["schemas"]["TriedRequest"];
            /** @description Null in a dry run, and if none came. */
            reply: components["schemas"]["TriedReply"] | null;
            /**
             * Output
             * @description What the model would be told.
             */
            output: string | null;
        };
        /** TriedReply */
        TriedReply: {
            /** Status */
            status: number;
            /** Content Type */
            content_type: string;
            /** Body */
            body: string;
        };
        /** TriedRequest */
        TriedRequest: {
            /** Method */
            method: string;
            /** Url */
            url: string;
            /** Headers */
            headers: {
                [key: string]: string;
            };
            /** Body */
            body: string;
        };
        /** TryInput */
        TryInput: {
            tool: components["schemas"]["Http"];
            /**
             * Arguments
             * @default {}
             */
            arguments: {
                [key: string]: unknown;
            };
            /**
             * Contact
             * @description The proven sender, for an entry with `bind`.
             */
            contact?: string | components["schemas"]["Sender"] | null;
            /**
             * Dry Run
             * @description Show the request, and send nothing.
             * @default false
             */
            dry_run: boolean;
        };
        /**
         * Unanswered
         * @description One customer's question.
         */
        Unanswered: {
            /** Id */
            id: string;
            /** Question */
            question: string;
            /**
             * Why
             * @enum {string}
             */
            why: "not_found" | "handed_over" | "rated_bad";
            /** Chat */
            chat: string;
            /**
             * Position
             * @description Of the question, in its chat.
             */
            position: number;
            /** Plan */
            plan: string;
            /** Agent */
            agent: string;
            /**
             * At
             * Format: date-time
             */
            at: string;
        };
        /** UnsavedCheck */
        UnsavedCheck: {
            /** Input */
            input?: string | null;
            /** Messages */
            messages?: components["schemas"]["Said"][] | null;
            /**
             * Contact
             * @description The proven sender: a contact's id, or their details.
             */
            contact?: string | components["schemas"]["Sender"] | null;
            /**
             * Plan
             * @description Without it, as in the agent's own thread.
             */
            plan?: string | components["schemas"]["ImaginedPlan"] | null;
            /** Subject */
            subject?: string | null;
            /**
             * Results
             * @description By tool, what a call returns in place of being made.
             * @default {}
             */
            results: {
                [key: string]: string | components["schemas"]["RecordedResult"][];
            };
            /**
             * @default {
             *       "calls": [],
             *       "never_calls": [],
             *       "says": [],
             *       "never_says": [],
             *       "cites": []
             *     }
             */
            expect: components["schemas"]["Expectations"];
            /** Name */
            name: string;
        };
        /** Upload */
        Upload: {
            /**
             * Id
             * @description Name it in the `files` of one message, within 3 days.
             */
            id: string;
            /**
             * Upload Url
             * @description PUT the bytes here, with the header `If-None-Match: *`.
             */
            upload_url: string;
        };
        /** UploadInput */
        UploadInput: {
            /** Name */
            name: string;
            /**
             * Size
             * @description The exact number of bytes.
             */
            size: number;
        };
        /** Usage */
        Usage: {
            /**
             * Input Tokens
             * @default 0
             */
            input_tokens: number;
            /**
             * Output Tokens
             * @default 0
             */
            output_tokens: number;
            /**
             * Cost Usd
             * @default 0
             */
            cost_usd: number | string;
        };
        /** UsageReport */
        UsageReport: {
            /** Items */
            items: (components["schemas"]["LedgerRow"] | components["schemas"]["Group"])[];
            /** Next Cursor */
            next_cursor?: string | null;
            /**
             * Cost Usd
             * @description For the whole period, not only this page.
             */
            cost_usd: number | string;
            /** Provider Cost Usd */
            provider_cost_usd: number | string;
            /** Monthly Budget Usd */
            monthly_budget_usd: number | string;
            /**
             * Budget Used Usd
             * @description What this month's finished calls count against it.
             */
            budget_used_usd: number | string;
            /**
             * Budget Held Usd
             * @description Set aside for calls in progress. Most of it comes back.
             */
            budget_held_usd: number | string;
        };
        /** Verdicts */
        Verdicts: {
            /** Items */
            items: components["schemas"]["CheckVerdict"][];
        };
        /** Visitor */
        Visitor: {
            /**
             * Visitor
             * @description The token of an earlier `accepted` event.
             */
            visitor?: string | null;
            /**
             * Identity
             * @description A JWT that the site signed.
             */
            identity?: string | null;
            /**
             * Language
             * @description Theirs, such as es-MX, for Toolroll's own notices.
             */
            language?: string | null;
        };
        /** VisitorMessage */
        VisitorMessage: {
            /**
             * Text
             * @description It may be empty if there are files.
             * @default
             */
            text: string;
            /**
             * Files
             * @description This visitor's uploads.
             * @default []
             */
            files: string[];
            /**
             * Visitor
             * @description The token of an earlier `accepted` event.
             */
            visitor?: string | null;
            /**
             * Identity
             * @description A JWT that the site signed.
             */
            identity?: string | null;
            /**
             * Language
             * @description Theirs, such as es-MX, for Toolroll's own notices.
             */
            language?: string | null;
            /** Message Id */
            message_id?: string | null;
        };
        /** VisitorUpload */
        VisitorUpload: {
            /** Name */
            name: string;
            /**
             * Size
             * @description The exact number of bytes.
             */
            size: number;
            /**
             * Visitor
             * @description The token of an earlier `accepted` event.
             */
            visitor?: string | null;
            /**
             * Identity
             * @description A JWT that the site signed.
             */
            identity?: string | null;
            /**
             * Language
             * @description Theirs, such as es-MX, for Toolroll's own notices.
             */
            language?: string | null;
        };
        /**
         * Vps
         * @description The user's own server, over SSH.
         */
        Vps: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "vps";
            /** Name */
            name: string;
            /** Host */
            host: string;
            /** Port */
            port?: number | null;
            /** User */
            user: string;
            /** Host Key */
            host_key: string;
            /** Secret */
            secret: string;
            /** Commands */
            commands?: string[] | null;
        };
        /**
         * WebSearch
         * @description The provider's hosted web search.
         */
        WebSearch: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "web_search";
            /** Domains */
            domains?: string[] | null;
        };
        /** WholeItem */
        WholeItem: {
            /** Index */
            index: number;
            /** Name */
            name: string;
            /** Check */
            check?: string | null;
            /**
             * Chat
             * @description The conversation that is replayed.
             */
            chat?: string | null;
            /**
             * Status
             * @default pending
             */
            status: ("pending" | "skipped") | ("passed" | "failed" | "error" | "answered");
            /**
             * Passed
             * @description Null unless the check passed or failed.
             */
            passed?: boolean | null;
            /** Reason */
            reason?: string | null;
            /**
             * Run
             * @description The last run of `after`.
             */
            run?: string | null;
            /**
             * Attempts
             * @default 0
             */
            attempts: number;
            /**
             * Passes
             * @default 0
             */
            passes: number;
            /**
             * Unrecorded
             * @default []
             */
            unrecorded: string[];
            /** @description On the saved agent; for a replay, what really happened. */
            before?: components["schemas"]["Attempt"] | null;
            /** @description The first attempt that failed, or else the first. */
            after?: components["schemas"]["Attempt"] | null;
            /**
             * Erased
             * @default false
             */
            erased: boolean;
            /**
             * Check Changed
             * @description What its stored check asks or expects has been edited since.
             */
            check_changed: boolean;
        };
        /** Withheld */
        Withheld: {
            /** Agent */
            agent: string;
            /** Tool */
            tool: components["schemas"]["WebSearch"] | components["schemas"]["FileSearch"] | components["schemas"]["Table"] | components["schemas"]["CodeInterpreter"] | components["schemas"]["ImageGeneration"] | components["schemas"]["Mcp"] | components["schemas"]["Http"] | components["schemas"]["Plugin"] | components["schemas"]["Vps"];
            /**
             * Reason
             * @enum {string}
             */
            reason: "gate_shut" | "needs_consent" | "provider_unsupported" | "missing_secret" | "unproven_sender" | "personal_data" | "not_ready";
            /** Detail */
            detail: string;
        };
        /** ProblemDetails */
        Problem: {
            /**
             * Type
             * @default about:blank
             */
            type: string;
            /** Title */
            title: string;
            /** Status */
            status: number;
            /**
             * Code
             * @enum {string}
             */
            code: "bad_request" | "unauthorized" | "over_budget" | "forbidden" | "not_found" | "conflict" | "gone" | "stale_revision" | "too_large" | "invalid" | "rate_limited" | "busy" | "internal_error" | "unknown_field" | "required" | "too_short" | "too_long" | "too_small" | "too_big" | "not_a_number" | "not_a_choice" | "empty_file" | "file_too_large" | "address_blocked" | "admin_key" | "agent_changed" | "agent_gone" | "agent_or_assistant" | "already_exists" | "auth_without_secret" | "bad_code" | "bad_cursor" | "budget_busy" | "cannot_reply" | "cannot_start" | "channel_is_fixed" | "chat_busy" | "customer_chat" | "draft_gone" | "duplicate_tool_name" | "exposes_files" | "already_sent" | "bad_arguments" | "not_json_or_yaml" | "not_openapi" | "swagger_2" | "tool_withheld" | "choose_a_base" | "knowledge_full" | "nothing_to_try" | "in_use" | "last_owner_key" | "newer_format" | "no_drafts_on_calls" | "no_mail_domain" | "no_message" | "no_route" | "no_slots_here" | "not_a_file_name" | "not_a_function_name" | "not_a_header_name" | "not_a_header_value" | "not_a_host" | "not_a_login" | "not_a_permission" | "not_a_phone_number" | "not_a_project" | "not_a_public_key" | "not_a_schema" | "not_a_secret_name" | "not_a_server_name" | "not_a_slot" | "not_a_table_name" | "not_a_url" | "not_an_arn" | "not_an_auth" | "not_an_email_address" | "not_an_international_number" | "not_an_origin" | "not_for_this_channel" | "not_granted" | "not_json" | "not_uploaded" | "not_yaml" | "number_taken" | "outside_reference" | "own_agent" | "owner_has_every_agent" | "period_reversed" | "period_too_long" | "proposal_outdated" | "provider_id_for_code" | "read_only" | "reserved_header" | "reserved_tool_name" | "run_failed" | "secret_version_lowered" | "slot_in_host" | "someone_elses_chat" | "suggestion_changed" | "too_many_agents" | "too_many_files" | "unfinished" | "unknown_model" | "unknown_revision" | "upload_url_used" | "visible_credential" | "wrong_kind_of_model" | "newer_messages" | "not_a_customers_chat" | "not_a_timezone" | "not_undelivered" | "unknown_assignee" | "files_not_accepted" | "files_too_large" | "too_many_attachments" | "too_many_uploads" | "upload_gone" | "discovery_failed" | "server_changed";
            /**
             * Params
             * @default {}
             */
            params: {
                [key: string]: string | number;
            };
            /** Detail */
            detail: string;
            /** Remedy */
            remedy: string;
            /**
             * Field
             * @default null
             */
            field: string | null;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
